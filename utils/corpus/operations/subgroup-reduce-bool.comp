#version 460
// Reductions and scans of booleans.
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_clustered : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint data[]; };
layout(push_constant) uniform Constants { uint k; };

void main() {
  uint i = gl_LocalInvocationIndex;
  uint x = data[i];
  data[i + 64] = uint(subgroupAnd(x > 7u));
  data[i + 128] = uint(subgroupInclusiveAnd(x > 7u));
  data[i + 192] = uint(subgroupExclusiveAnd(x > 7u));
  data[i + 256] = uint(subgroupOr(x > 7u));
  data[i + 320] = uint(subgroupInclusiveOr(x > 7u));
  data[i + 384] = uint(subgroupExclusiveOr(x > 7u));
  data[i + 448] = uint(subgroupXor(x > 7u));
  data[i + 512] = uint(subgroupInclusiveXor(x > 7u));
  data[i + 576] = uint(subgroupExclusiveXor(x > 7u));
  data[i + 640] = uint(subgroupClusteredAnd(x > 7u, 4));
  data[i + 704] = uint(subgroupClusteredOr(x > 7u, 16));
  data[i + 768] = uint(subgroupClusteredXor(x > 7u, 2));
}
