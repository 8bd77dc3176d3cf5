#version 460
// Moves of float16_t between lanes.
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_subgroup_extended_types_float16 : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { float16_t data[]; };
layout(push_constant) uniform Constants { uint k; };

void main() {
  uint i = gl_LocalInvocationIndex;
  float16_t x = data[i];
  data[i + 64] = float16_t(subgroupShuffle(x, i * 7u & 31u));
  data[i + 128] = float16_t(subgroupShuffle(x, k & 31u));
  data[i + 192] = float16_t(subgroupBroadcastFirst(x));
  data[i + 256] = float16_t(subgroupBroadcast(x, 5));
  data[i + 320] = float16_t(subgroupQuadBroadcast(x, 2));
  data[i + 384] = float16_t(subgroupQuadBroadcast(x, k & 3u));
  data[i + 448] = float16_t(subgroupQuadSwapHorizontal(x));
  data[i + 512] = float16_t(subgroupQuadSwapVertical(x));
  data[i + 576] = float16_t(subgroupQuadSwapDiagonal(x));
}
