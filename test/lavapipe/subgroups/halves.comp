// Sums, maxima and votes of f16, which the oldest chips do in f32.
// IN a @0 f16[64] = -8..8/0.5
// OUT r @1 f16[64][3]
// EXPECT r = (lambda w, l: [sum(w[:l + 1]), max(w), 1.0][j])(a[i - i % wave:][:wave], i % wave)
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_subgroup_extended_types_float16 : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_vote : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { float16_t a[]; };
layout(binding = 1) writeonly buffer Rs { float16_t r[][3]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  float16_t x = a[i];
  r[i] = float16_t[](subgroupInclusiveAdd(x), subgroupMax(x), float16_t(subgroupAllEqual(max(x, 9.0hf))));
}
