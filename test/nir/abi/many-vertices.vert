// A draw of several waves, by a shader whose only effect is a store.
// RUN: aco-run --gfx=all --exec %s | FileCheck %s
// RUN: aco-run --gfx=gfx11 --wave=32 --exec %s | FileCheck %s
// .buffer out u32[100]
// .bind 0.0 = out
// .draw 99
// .print f32
#version 460
layout(binding = 0) buffer Out { int numbers[]; };
void main() { numbers[gl_VertexIndex] = gl_VertexIndex + 1; }
// CHECK: pos0.w = 1.0{{$}}
// CHECK: out = 1..99, ?{{$}}
