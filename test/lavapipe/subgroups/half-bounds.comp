// Bounds and votes of halves. Every eight lanes hold the same values.
// IN a @0 f16[8] = random
// OUT r @1 f16[64][4]
#version 460
#extension GL_EXT_shader_subgroup_extended_types_float16 : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { float16_t a[]; };
layout(binding = 1) writeonly buffer Rs { float16_t r[][4]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  float16_t x = a[i % 8];
  r[i] = float16_t[](subgroupMin(x), subgroupMax(x), float16_t(subgroupAllEqual(x)),
      float16_t(subgroupAllEqual(a[i / 64])));
}
