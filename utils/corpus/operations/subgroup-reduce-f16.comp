#version 460
// Reductions and scans of float16_t.
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_subgroup_extended_types_float16 : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { float16_t data[]; };
layout(push_constant) uniform Constants { uint k; };

void main() {
  uint i = gl_LocalInvocationIndex;
  float16_t x = data[i];
  data[i + 64] = float16_t(subgroupAdd(x));
  data[i + 128] = float16_t(subgroupInclusiveAdd(x));
  data[i + 192] = float16_t(subgroupExclusiveAdd(x));
  data[i + 256] = float16_t(subgroupMul(x));
  data[i + 320] = float16_t(subgroupInclusiveMul(x));
  data[i + 384] = float16_t(subgroupExclusiveMul(x));
  data[i + 448] = float16_t(subgroupMin(x));
  data[i + 512] = float16_t(subgroupInclusiveMin(x));
  data[i + 576] = float16_t(subgroupExclusiveMin(x));
  data[i + 640] = float16_t(subgroupMax(x));
  data[i + 704] = float16_t(subgroupInclusiveMax(x));
  data[i + 768] = float16_t(subgroupExclusiveMax(x));
  data[i + 832] = float16_t(subgroupClusteredAdd(x, 4));
  data[i + 896] = float16_t(subgroupClusteredMul(x, 16));
  data[i + 960] = float16_t(subgroupClusteredMin(x, 2));
  data[i + 1024] = float16_t(subgroupClusteredMax(x, 8));
}
