// Inputs in blocks, arrays and shared locations reach their attributes, also through an index that varies.
// RUN: aco-run --gfx=gfx8,gfx11 --color-formats=99 --exec %s | FileCheck %s
// RUN: aco-run --gfx=gfx9 --color-formats=99 -O0 --exec %s | FileCheck %s
// .pixels 2, 2
// .print f32
// .attribute 0.z = 1.0, 2.0, 4.0
// .attribute 2.x = 10.0, 1.0
// .attribute 3.x = 20.0, 2.0
// .attribute 5.y = 7.0, 1.0, 1.0
// .attribute 6.x = 0
// .attribute 6.y = 0x40080000
layout(location = 0, component = 2) in float third;
layout(location = 2) in Block { float pair[2]; layout(location = 5) flat vec2 level; };
layout(location = 6) flat in double three;
layout(location = 0) out vec4 colors[2];

void main() {
  int x = int(gl_FragCoord.x);
  colors[0] = vec4(third, pair[x], level.y, three);
  // CHECK: mrt0.x = 4.0, 6.0, 8.0, 10.0
  // CHECK: mrt0.y = 10.5, 23.0, 10.5, 23.0
  // CHECK: mrt0.z = 7.0
  // CHECK: mrt0.w = 3.0
  colors[1].y = interpolateAtOffset(pair[x], vec2(0.25, 0.0));
  // CHECK-NEXT: mrt1.y = 10.75, 23.5, 10.75, 23.5
}
