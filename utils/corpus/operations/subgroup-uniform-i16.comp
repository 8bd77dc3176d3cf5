#version 460
// Reductions and scans of a uniform int16_t.
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_subgroup_extended_types_int16 : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { int16_t data[]; };
layout(push_constant) uniform Constants { uint k; };

void main() {
  uint i = gl_LocalInvocationIndex;
  int16_t x = data[k];
  data[i + 64] = int16_t(subgroupAdd(x));
  data[i + 128] = int16_t(subgroupInclusiveAdd(x));
  data[i + 192] = int16_t(subgroupExclusiveAdd(x));
  data[i + 256] = int16_t(subgroupMul(x));
  data[i + 320] = int16_t(subgroupInclusiveMul(x));
  data[i + 384] = int16_t(subgroupExclusiveMul(x));
  data[i + 448] = int16_t(subgroupMin(x));
  data[i + 512] = int16_t(subgroupInclusiveMin(x));
  data[i + 576] = int16_t(subgroupExclusiveMin(x));
  data[i + 640] = int16_t(subgroupMax(x));
  data[i + 704] = int16_t(subgroupInclusiveMax(x));
  data[i + 768] = int16_t(subgroupExclusiveMax(x));
  data[i + 832] = int16_t(subgroupAnd(x));
  data[i + 896] = int16_t(subgroupInclusiveAnd(x));
  data[i + 960] = int16_t(subgroupExclusiveAnd(x));
  data[i + 1024] = int16_t(subgroupOr(x));
  data[i + 1088] = int16_t(subgroupInclusiveOr(x));
  data[i + 1152] = int16_t(subgroupExclusiveOr(x));
  data[i + 1216] = int16_t(subgroupXor(x));
  data[i + 1280] = int16_t(subgroupInclusiveXor(x));
  data[i + 1344] = int16_t(subgroupExclusiveXor(x));
  data[i + 1408] = int16_t(subgroupClusteredAdd(x, 4));
  data[i + 1472] = int16_t(subgroupClusteredMul(x, 16));
  data[i + 1536] = int16_t(subgroupClusteredMin(x, 2));
  data[i + 1600] = int16_t(subgroupClusteredMax(x, 8));
  data[i + 1664] = int16_t(subgroupClusteredAnd(x, 32));
  data[i + 1728] = int16_t(subgroupClusteredOr(x, 4));
  data[i + 1792] = int16_t(subgroupClusteredXor(x, 2));
}
