#version 460
// Reductions and scans of uint16_t.
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_subgroup_extended_types_int16 : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint16_t data[]; };
layout(push_constant) uniform Constants { uint k; };

void main() {
  uint i = gl_LocalInvocationIndex;
  uint16_t x = data[i];
  data[i + 64] = uint16_t(subgroupAdd(x));
  data[i + 128] = uint16_t(subgroupInclusiveAdd(x));
  data[i + 192] = uint16_t(subgroupExclusiveAdd(x));
  data[i + 256] = uint16_t(subgroupMul(x));
  data[i + 320] = uint16_t(subgroupInclusiveMul(x));
  data[i + 384] = uint16_t(subgroupExclusiveMul(x));
  data[i + 448] = uint16_t(subgroupMin(x));
  data[i + 512] = uint16_t(subgroupInclusiveMin(x));
  data[i + 576] = uint16_t(subgroupExclusiveMin(x));
  data[i + 640] = uint16_t(subgroupMax(x));
  data[i + 704] = uint16_t(subgroupInclusiveMax(x));
  data[i + 768] = uint16_t(subgroupExclusiveMax(x));
  data[i + 832] = uint16_t(subgroupAnd(x));
  data[i + 896] = uint16_t(subgroupInclusiveAnd(x));
  data[i + 960] = uint16_t(subgroupExclusiveAnd(x));
  data[i + 1024] = uint16_t(subgroupOr(x));
  data[i + 1088] = uint16_t(subgroupInclusiveOr(x));
  data[i + 1152] = uint16_t(subgroupExclusiveOr(x));
  data[i + 1216] = uint16_t(subgroupXor(x));
  data[i + 1280] = uint16_t(subgroupInclusiveXor(x));
  data[i + 1344] = uint16_t(subgroupExclusiveXor(x));
  data[i + 1408] = uint16_t(subgroupClusteredAdd(x, 4));
  data[i + 1472] = uint16_t(subgroupClusteredMul(x, 16));
  data[i + 1536] = uint16_t(subgroupClusteredMin(x, 2));
  data[i + 1600] = uint16_t(subgroupClusteredMax(x, 8));
  data[i + 1664] = uint16_t(subgroupClusteredAnd(x, 32));
  data[i + 1728] = uint16_t(subgroupClusteredOr(x, 4));
  data[i + 1792] = uint16_t(subgroupClusteredXor(x, 2));
}
