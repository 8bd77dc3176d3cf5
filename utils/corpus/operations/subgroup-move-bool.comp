#version 460
// Moves of booleans between lanes.
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_quad : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint data[]; };
layout(push_constant) uniform Constants { uint k; };

void main() {
  uint i = gl_LocalInvocationIndex;
  uint x = data[i];
  data[i + 64] = uint(subgroupShuffle(x > 7u, i * 7u & 31u));
  data[i + 128] = uint(subgroupShuffle(x > 7u, k & 31u));
  data[i + 192] = uint(subgroupBroadcastFirst(x > 7u));
  data[i + 256] = uint(subgroupBroadcast(x > 7u, 5));
  data[i + 320] = uint(subgroupQuadBroadcast(x > 7u, 2));
  data[i + 384] = uint(subgroupQuadBroadcast(x > 7u, k & 3u));
  data[i + 448] = uint(subgroupQuadSwapHorizontal(x > 7u));
  data[i + 512] = uint(subgroupQuadSwapVertical(x > 7u));
  data[i + 576] = uint(subgroupQuadSwapDiagonal(x > 7u));
}
