#version 460
// Moves of double between lanes.
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { double data[]; };
layout(push_constant) uniform Constants { uint k; };

void main() {
  uint i = gl_LocalInvocationIndex;
  double x = data[i];
  data[i + 64] = double(subgroupShuffle(x, i * 7u & 31u));
  data[i + 128] = double(subgroupShuffle(x, k & 31u));
  data[i + 192] = double(subgroupBroadcastFirst(x));
  data[i + 256] = double(subgroupBroadcast(x, 5));
  data[i + 320] = double(subgroupQuadBroadcast(x, 2));
  data[i + 384] = double(subgroupQuadBroadcast(x, k & 3u));
  data[i + 448] = double(subgroupQuadSwapHorizontal(x));
  data[i + 512] = double(subgroupQuadSwapVertical(x));
  data[i + 576] = double(subgroupQuadSwapDiagonal(x));
}
