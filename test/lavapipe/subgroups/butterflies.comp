// Shuffles by distances that are not constant sum each eight lanes.
// IN a @0 u32[64] = random
// OUT r @1 u32[64][2]
// PUSH u32 = 8, 3
#version 460
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uint a[]; };
layout(binding = 1) writeonly buffer Rs { uvec2 r[]; };

layout(push_constant) uniform Push { uint width, shift; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint sum = a[i];
  for (uint gap = 1; gap < width; gap *= 2) sum += subgroupShuffleXor(sum, gap);
  uint below = subgroupShuffleUp(a[i], shift), above = subgroupShuffleDown(a[i], shift);
  r[i] = uvec2(sum, i % 8 >= shift ? below : above);
}
