#version 460
// Reductions and scans of int.
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_clustered : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { int data[]; };
layout(push_constant) uniform Constants { uint k; };

void main() {
  uint i = gl_LocalInvocationIndex;
  int x = data[i];
  data[i + 64] = int(subgroupAdd(x));
  data[i + 128] = int(subgroupInclusiveAdd(x));
  data[i + 192] = int(subgroupExclusiveAdd(x));
  data[i + 256] = int(subgroupMul(x));
  data[i + 320] = int(subgroupInclusiveMul(x));
  data[i + 384] = int(subgroupExclusiveMul(x));
  data[i + 448] = int(subgroupMin(x));
  data[i + 512] = int(subgroupInclusiveMin(x));
  data[i + 576] = int(subgroupExclusiveMin(x));
  data[i + 640] = int(subgroupMax(x));
  data[i + 704] = int(subgroupInclusiveMax(x));
  data[i + 768] = int(subgroupExclusiveMax(x));
  data[i + 832] = int(subgroupAnd(x));
  data[i + 896] = int(subgroupInclusiveAnd(x));
  data[i + 960] = int(subgroupExclusiveAnd(x));
  data[i + 1024] = int(subgroupOr(x));
  data[i + 1088] = int(subgroupInclusiveOr(x));
  data[i + 1152] = int(subgroupExclusiveOr(x));
  data[i + 1216] = int(subgroupXor(x));
  data[i + 1280] = int(subgroupInclusiveXor(x));
  data[i + 1344] = int(subgroupExclusiveXor(x));
  data[i + 1408] = int(subgroupClusteredAdd(x, 4));
  data[i + 1472] = int(subgroupClusteredMul(x, 16));
  data[i + 1536] = int(subgroupClusteredMin(x, 2));
  data[i + 1600] = int(subgroupClusteredMax(x, 8));
  data[i + 1664] = int(subgroupClusteredAnd(x, 32));
  data[i + 1728] = int(subgroupClusteredOr(x, 4));
  data[i + 1792] = int(subgroupClusteredXor(x, 2));
}
