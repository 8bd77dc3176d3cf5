// GLSL goes through the Mali pipeline: calls, a matrix, a table and a loop end as registers and a store for each output.
// RUN: aco-run --nir-pipeline=mali %s | FileCheck %s --implicit-check-not='{{= phi|@call|_local|flrp|udiv}}'
// RUN: aco-run --nir-pipeline=mali --check-exec --exec %s | FileCheck %s --check-prefix=EXEC
// .push f32 = 2.0, 0.0, 0.0, 4.0
// .push u32 = 9, 3
#version 450

layout(push_constant) uniform Sprite {
  mat2 turn;
  uint age;
  uint period;
};

const vec2 corners[4] = vec2[](vec2(-1, -1), vec2(1, -1), vec2(-1, 1), vec2(0.5, 0.25));

float faded(float size, uint steps) {
  for (uint i = 0; i < steps; ++i)
    size = mix(size, 0.0, 0.5);
  return size;
}

void main() {
  uint cycles = age / period;
  gl_Position.xy = turn * corners[cycles];
  gl_Position.zw = vec2(1, 2);
  gl_PointSize = faded(4.0, cycles);
}
// CHECK:     @decl_reg
// CHECK-DAG: @load_constant
// CHECK-DAG: @load_viewport_scale
// CHECK:     // Block graph

// .print f32
// EXEC: pos0.x = 480.0
// EXEC: pos0.y = 360.0
// EXEC: pos0.z = 0.5
// EXEC: pos0.w = 0.5
// EXEC: pos1.x = 1.0
