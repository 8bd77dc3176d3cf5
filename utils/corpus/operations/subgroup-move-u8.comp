#version 460
// Moves of uint8_t between lanes.
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_subgroup_extended_types_int8 : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint8_t data[]; };
layout(push_constant) uniform Constants { uint k; };

void main() {
  uint i = gl_LocalInvocationIndex;
  uint8_t x = data[i];
  data[i + 64] = uint8_t(subgroupShuffle(x, i * 7u & 31u));
  data[i + 128] = uint8_t(subgroupShuffle(x, k & 31u));
  data[i + 192] = uint8_t(subgroupBroadcastFirst(x));
  data[i + 256] = uint8_t(subgroupBroadcast(x, 5));
  data[i + 320] = uint8_t(subgroupQuadBroadcast(x, 2));
  data[i + 384] = uint8_t(subgroupQuadBroadcast(x, k & 3u));
  data[i + 448] = uint8_t(subgroupQuadSwapHorizontal(x));
  data[i + 512] = uint8_t(subgroupQuadSwapVertical(x));
  data[i + 576] = uint8_t(subgroupQuadSwapDiagonal(x));
}
