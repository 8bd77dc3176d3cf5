// The two sources of blending are exported side by side with the depth, and only for the pixels that remain.
// RUN: aco-run --gfx=gfx6,gfx9,gfx10.3 --exec %s | FileCheck %s -DFIRST=mrt0 -DSECOND=mrt1
// RUN: aco-run --gfx=gfx11,gfx12 --exec %s | FileCheck %s -DFIRST=dual_src_blend0 -DSECOND=dual_src_blend1
// CHECK-DAG: [[FIRST]].x = (4.0, 2.0), (6.0, 2.0), (8.0, 2.0), -
// CHECK-DAG: [[FIRST]].y = (3.0, 4.0) x3, -
// CHECK-DAG: [[SECOND]].x = (5.0, 6.0) x3, -
// CHECK-DAG: [[SECOND]].y = (7.0, -4.0), (7.0, -6.0), (7.0, -8.0), -
// CHECK-DAG: mrtz.x = 0.25 x3, -
// .pixels 2, 2
// .attribute 0.x = 1.0, 2.0, 4.0
// .print f16
// .print f32 mrtz
#version 460
layout(location = 0) in float value;
layout(location = 0, index = 0) out vec4 color;
layout(location = 0, index = 1) out vec4 weight;

void main() {
  if (value > 9.0) discard;
  color = vec4(value, 2, 3, 4);
  weight = vec4(5, 6, 7, -value);
  gl_FragDepth = 0.25;
}
