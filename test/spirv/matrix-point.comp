// A matrix times a point takes only multiply-adds.
// RUN: aco-run --gfx=gfx10.3 %s | FileCheck %s --implicit-check-not=v_mul_f32 --implicit-check-not=v_add_f32
// RUN: aco-run --gfx=all --exec %s | FileCheck %s --check-prefix=EXEC
// .buffer data f32[8] = 1.0, 2.0, 3.0, 4.0, 100.0, 200.0, 10.0, 1.0
// .bind 0.0 = data
#version 460
layout(binding = 0) buffer Data { mat3x2 matrix; vec2 point; };

// CHECK-COUNT-4: v_fma
void main() { point = matrix * vec3(point, 1.0); }
// EXEC: 113.0, 224.0
