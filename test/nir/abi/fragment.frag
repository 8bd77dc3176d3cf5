// The varyings of vertex.vert are found by their locations. Floats are exported as halves, and integers whole.
// RUN: aco-run --gfx=all --exec %s | FileCheck %s
// RUN: aco-run --gfx=gfx6,gfx10.3,gfx12 -O0 --exec %s | FileCheck %s
// RUN: aco-run --gfx=gfx8,gfx11 --check-exec --emit=none %s 2>&1 | count 0
// .attribute 2.y = 1.0, 2.0, 8.0
// .attribute 6.y = 100000
// .attribute 27.x = -3.0
// .attribute 29.y = 0.25
// .attribute 31.x = 5
// .push f32 = 0.25
// .pixels 3, 2
// .print f16 mrt0
// .print i32 mrt2
// .print f32 mrtz
#version 460
layout(location = 2, component = 1) in float scaled;
layout(location = 6) flat in ivec2 ids;
layout(push_constant) uniform Push { float depth; };
layout(location = 0) out vec4 color;
layout(location = 2) out ivec3 numbers;

void main() {
  color = vec4(scaled, dFdy(scaled), gl_ClipDistance[0], gl_PointCoord.y);
  numbers = ivec3(ids.y + gl_PrimitiveID, gl_FragCoord.x + 10.0 * gl_FragCoord.y - 5.5, gl_FrontFacing);
  gl_FragDepth = gl_FragCoord.z + depth;
}
// CHECK: mrt0.x = (6.0, 8.0), (8.0, 8.0), (14.0, 8.0), (16.0, 8.0), (10.0, 8.0), -, (18.0, 8.0), -{{$}}
// CHECK: mrt0.y = (-3.0, 0.25) x5, -, (-3.0, 0.25), -{{$}}
// CHECK: mrt2.x = 100005 x5, -, 100005, -{{$}}
// CHECK: mrt2.y = 0, 1, 10, 11, 2, -, 12, -{{$}}
// CHECK: mrt2.z = 1 x5, -, 1, -{{$}}
// CHECK: mrtz.x = 0.75 x5, -, 0.75, -{{$}}
