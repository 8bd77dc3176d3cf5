#version 460
// Reductions and scans of a uniform float.
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_clustered : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { float data[]; };
layout(push_constant) uniform Constants { uint k; };

void main() {
  uint i = gl_LocalInvocationIndex;
  float x = data[k];
  data[i + 64] = float(subgroupAdd(x));
  data[i + 128] = float(subgroupInclusiveAdd(x));
  data[i + 192] = float(subgroupExclusiveAdd(x));
  data[i + 256] = float(subgroupMul(x));
  data[i + 320] = float(subgroupInclusiveMul(x));
  data[i + 384] = float(subgroupExclusiveMul(x));
  data[i + 448] = float(subgroupMin(x));
  data[i + 512] = float(subgroupInclusiveMin(x));
  data[i + 576] = float(subgroupExclusiveMin(x));
  data[i + 640] = float(subgroupMax(x));
  data[i + 704] = float(subgroupInclusiveMax(x));
  data[i + 768] = float(subgroupExclusiveMax(x));
  data[i + 832] = float(subgroupClusteredAdd(x, 4));
  data[i + 896] = float(subgroupClusteredMul(x, 16));
  data[i + 960] = float(subgroupClusteredMin(x, 2));
  data[i + 1024] = float(subgroupClusteredMax(x, 8));
}
