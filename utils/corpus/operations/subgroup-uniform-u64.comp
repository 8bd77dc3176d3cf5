#version 460
// Reductions and scans of a uniform uint64_t.
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_subgroup_extended_types_int64 : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint64_t data[]; };
layout(push_constant) uniform Constants { uint k; };

void main() {
  uint i = gl_LocalInvocationIndex;
  uint64_t x = data[k];
  data[i + 64] = uint64_t(subgroupAdd(x));
  data[i + 128] = uint64_t(subgroupInclusiveAdd(x));
  data[i + 192] = uint64_t(subgroupExclusiveAdd(x));
  data[i + 256] = uint64_t(subgroupMul(x));
  data[i + 320] = uint64_t(subgroupInclusiveMul(x));
  data[i + 384] = uint64_t(subgroupExclusiveMul(x));
  data[i + 448] = uint64_t(subgroupMin(x));
  data[i + 512] = uint64_t(subgroupInclusiveMin(x));
  data[i + 576] = uint64_t(subgroupExclusiveMin(x));
  data[i + 640] = uint64_t(subgroupMax(x));
  data[i + 704] = uint64_t(subgroupInclusiveMax(x));
  data[i + 768] = uint64_t(subgroupExclusiveMax(x));
  data[i + 832] = uint64_t(subgroupAnd(x));
  data[i + 896] = uint64_t(subgroupInclusiveAnd(x));
  data[i + 960] = uint64_t(subgroupExclusiveAnd(x));
  data[i + 1024] = uint64_t(subgroupOr(x));
  data[i + 1088] = uint64_t(subgroupInclusiveOr(x));
  data[i + 1152] = uint64_t(subgroupExclusiveOr(x));
  data[i + 1216] = uint64_t(subgroupXor(x));
  data[i + 1280] = uint64_t(subgroupInclusiveXor(x));
  data[i + 1344] = uint64_t(subgroupExclusiveXor(x));
  data[i + 1408] = uint64_t(subgroupClusteredAdd(x, 4));
  data[i + 1472] = uint64_t(subgroupClusteredMul(x, 16));
  data[i + 1536] = uint64_t(subgroupClusteredMin(x, 2));
  data[i + 1600] = uint64_t(subgroupClusteredMax(x, 8));
  data[i + 1664] = uint64_t(subgroupClusteredAnd(x, 32));
  data[i + 1728] = uint64_t(subgroupClusteredOr(x, 4));
  data[i + 1792] = uint64_t(subgroupClusteredXor(x, 2));
}
