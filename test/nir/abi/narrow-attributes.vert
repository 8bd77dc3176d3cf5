// Attributes of 16 bits are narrowed from the dwords that their descriptors give.
// RUN: aco-run --gfx=gfx7 --exec %s | FileCheck %s
// RUN: aco-run --gfx=gfx11 --exec %s | FileCheck %s
// CHECK: param0.x = 1.5, 3.5, 5.5
// CHECK-NEXT: param0.y = 2.5, 4.5, 6.5
// CHECK-NEXT: param0.z = -1.0, -3.0, -5.0
// CHECK-NEXT: param0.w = 2.0, 4.0, 6.0
// .buffer const floats f32 = 1.5, 2.5, 3.5, 4.5, 5.5, 6.5
// .buffer const integers i32 = -1, 2, -3, 4, -5, 0x10006
// .vertex 0 = floats, 8
// .vertex 1 = integers, 8
// .print f32
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(location = 0) in f16vec2 halves;
layout(location = 1) in i16vec2 shorts;
layout(location = 0) out vec4 both;
void main() { both = vec4(halves, shorts); }
