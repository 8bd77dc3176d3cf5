// Attributes and varyings have the places of their locations, whichever others there are, in legacy and NGG shaders.
// RUN: aco-run --gfx=all --exec %s | FileCheck %s
// RUN: aco-run --gfx=gfx6,gfx10.3,gfx12 -O0 --exec %s | FileCheck %s
// RUN: aco-run --gfx=gfx10,gfx11 --exec %s | FileCheck %s --check-prefix=NGG
// RUN: aco-run --gfx=gfx10,gfx10.3 --no-ngg --exec %s | FileCheck %s --implicit-check-not=prim
// RUN: aco-run --gfx=gfx8,gfx11 --check-exec --emit=none %s 2>&1 | count 0
// .buffer const positions f32[8] = index
// .buffer const weights f32 = 10, 20, 30, 40
// .buffer const scale f32 = 0.5
// .vertex 1 = positions, 8
// .vertex 5 = weights, 4
// .bind 1.0 = scale
// .draw 3, 2, 1, 7
// .print f32
// .print u32 param6
// .print b32 prim
#version 460
layout(location = 0) in vec4 unused;
layout(location = 1) in vec2 position;
layout(location = 5) in float weight;
layout(set = 1, binding = 0) uniform Scale { float scale; };
layout(location = 2, component = 1) out float scaled;
layout(location = 6) flat out ivec2 ids;

void main() {
  gl_Position = vec4(position, 0.0, 1.0);
  gl_PointSize = 4.0;
  gl_ClipDistance[0] = -weight;
  scaled = weight * scale;
  ids = ivec2(gl_VertexIndex, gl_InstanceIndex);
}
// CHECK: pos0.x = 2.0, 4.0, 6.0, 2.0, 4.0, 6.0{{$}}
// CHECK: pos0.y = 3.0, 5.0, 7.0, 3.0, 5.0, 7.0{{$}}
// CHECK: pos0.w = 1.0{{$}}
// CHECK: pos1.x = 4.0{{$}}
// CHECK: pos2.x = -20.0, -30.0, -40.0, -20.0, -30.0, -40.0{{$}}
// CHECK: param2.y = 10.0, 15.0, 20.0, 10.0, 15.0, 20.0{{$}}
// CHECK: param6.x = 1..3, 1..3{{$}}
// CHECK: param6.y = 7 x3, 8 x3{{$}}
// CHECK: param27.x = -20.0, -30.0, -40.0, -20.0, -30.0, -40.0{{$}}
// NGG: prim.x = 0x00200400, 0x00501003, - x4
