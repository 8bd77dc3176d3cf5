#version 460
// Shuffles by constant masks, and up and down.
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint data[]; };
layout(push_constant) uniform Constants { uint k; };

void main() {
  uint i = gl_LocalInvocationIndex;
  uint x = data[i];
  data[i + 64] = uint(subgroupShuffleXor(x, 1));
  data[i + 128] = uint(subgroupShuffleXor(x, 3));
  data[i + 192] = uint(subgroupShuffleXor(x, 4));
  data[i + 256] = uint(subgroupShuffleXor(x, 7));
  data[i + 320] = uint(subgroupShuffleXor(x, 8));
  data[i + 384] = uint(subgroupShuffleXor(x, 11));
  data[i + 448] = uint(subgroupShuffleXor(x, 15));
  data[i + 512] = uint(subgroupShuffleXor(x, 16));
  data[i + 576] = uint(subgroupShuffleXor(x, 21));
  data[i + 640] = uint(subgroupShuffleXor(x, 31));
  data[i + 704] = uint(i % 32u > 1u ? subgroupShuffleUp(x, 2) : 0u);
  data[i + 768] = uint(i % 32u < 29u ? subgroupShuffleDown(x, 3) : 0u);
}
