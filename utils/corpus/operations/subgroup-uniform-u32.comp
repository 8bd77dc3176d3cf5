#version 460
// Reductions and scans of a uniform uint.
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_clustered : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint data[]; };
layout(push_constant) uniform Constants { uint k; };

void main() {
  uint i = gl_LocalInvocationIndex;
  uint x = data[k];
  data[i + 64] = uint(subgroupAdd(x));
  data[i + 128] = uint(subgroupInclusiveAdd(x));
  data[i + 192] = uint(subgroupExclusiveAdd(x));
  data[i + 256] = uint(subgroupMul(x));
  data[i + 320] = uint(subgroupInclusiveMul(x));
  data[i + 384] = uint(subgroupExclusiveMul(x));
  data[i + 448] = uint(subgroupMin(x));
  data[i + 512] = uint(subgroupInclusiveMin(x));
  data[i + 576] = uint(subgroupExclusiveMin(x));
  data[i + 640] = uint(subgroupMax(x));
  data[i + 704] = uint(subgroupInclusiveMax(x));
  data[i + 768] = uint(subgroupExclusiveMax(x));
  data[i + 832] = uint(subgroupAnd(x));
  data[i + 896] = uint(subgroupInclusiveAnd(x));
  data[i + 960] = uint(subgroupExclusiveAnd(x));
  data[i + 1024] = uint(subgroupOr(x));
  data[i + 1088] = uint(subgroupInclusiveOr(x));
  data[i + 1152] = uint(subgroupExclusiveOr(x));
  data[i + 1216] = uint(subgroupXor(x));
  data[i + 1280] = uint(subgroupInclusiveXor(x));
  data[i + 1344] = uint(subgroupExclusiveXor(x));
  data[i + 1408] = uint(subgroupClusteredAdd(x, 4));
  data[i + 1472] = uint(subgroupClusteredMul(x, 16));
  data[i + 1536] = uint(subgroupClusteredMin(x, 2));
  data[i + 1600] = uint(subgroupClusteredMax(x, 8));
  data[i + 1664] = uint(subgroupClusteredAnd(x, 32));
  data[i + 1728] = uint(subgroupClusteredOr(x, 4));
  data[i + 1792] = uint(subgroupClusteredXor(x, 2));
}
