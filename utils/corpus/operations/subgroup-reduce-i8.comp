#version 460
// Reductions and scans of int8_t.
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_subgroup_extended_types_int8 : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { int8_t data[]; };
layout(push_constant) uniform Constants { uint k; };

void main() {
  uint i = gl_LocalInvocationIndex;
  int8_t x = data[i];
  data[i + 64] = int8_t(subgroupAdd(x));
  data[i + 128] = int8_t(subgroupInclusiveAdd(x));
  data[i + 192] = int8_t(subgroupExclusiveAdd(x));
  data[i + 256] = int8_t(subgroupMul(x));
  data[i + 320] = int8_t(subgroupInclusiveMul(x));
  data[i + 384] = int8_t(subgroupExclusiveMul(x));
  data[i + 448] = int8_t(subgroupMin(x));
  data[i + 512] = int8_t(subgroupInclusiveMin(x));
  data[i + 576] = int8_t(subgroupExclusiveMin(x));
  data[i + 640] = int8_t(subgroupMax(x));
  data[i + 704] = int8_t(subgroupInclusiveMax(x));
  data[i + 768] = int8_t(subgroupExclusiveMax(x));
  data[i + 832] = int8_t(subgroupAnd(x));
  data[i + 896] = int8_t(subgroupInclusiveAnd(x));
  data[i + 960] = int8_t(subgroupExclusiveAnd(x));
  data[i + 1024] = int8_t(subgroupOr(x));
  data[i + 1088] = int8_t(subgroupInclusiveOr(x));
  data[i + 1152] = int8_t(subgroupExclusiveOr(x));
  data[i + 1216] = int8_t(subgroupXor(x));
  data[i + 1280] = int8_t(subgroupInclusiveXor(x));
  data[i + 1344] = int8_t(subgroupExclusiveXor(x));
  data[i + 1408] = int8_t(subgroupClusteredAdd(x, 4));
  data[i + 1472] = int8_t(subgroupClusteredMul(x, 16));
  data[i + 1536] = int8_t(subgroupClusteredMin(x, 2));
  data[i + 1600] = int8_t(subgroupClusteredMax(x, 8));
  data[i + 1664] = int8_t(subgroupClusteredAnd(x, 32));
  data[i + 1728] = int8_t(subgroupClusteredOr(x, 4));
  data[i + 1792] = int8_t(subgroupClusteredXor(x, 2));
}
