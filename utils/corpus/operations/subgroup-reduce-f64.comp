#version 460
// Reductions and scans of double.
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { double data[]; };
layout(push_constant) uniform Constants { uint k; };

void main() {
  uint i = gl_LocalInvocationIndex;
  double x = data[i];
  data[i + 64] = double(subgroupAdd(x));
  data[i + 128] = double(subgroupInclusiveAdd(x));
  data[i + 192] = double(subgroupExclusiveAdd(x));
  data[i + 256] = double(subgroupMul(x));
  data[i + 320] = double(subgroupInclusiveMul(x));
  data[i + 384] = double(subgroupExclusiveMul(x));
  data[i + 448] = double(subgroupMin(x));
  data[i + 512] = double(subgroupInclusiveMin(x));
  data[i + 576] = double(subgroupExclusiveMin(x));
  data[i + 640] = double(subgroupMax(x));
  data[i + 704] = double(subgroupInclusiveMax(x));
  data[i + 768] = double(subgroupExclusiveMax(x));
  data[i + 832] = double(subgroupClusteredAdd(x, 4));
  data[i + 896] = double(subgroupClusteredMul(x, 16));
  data[i + 960] = double(subgroupClusteredMin(x, 2));
  data[i + 1024] = double(subgroupClusteredMax(x, 8));
}
