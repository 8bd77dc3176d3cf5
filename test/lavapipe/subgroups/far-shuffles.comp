// Relative shuffles across rows and halves of the wave, by constant and by loaded distances.
// IN a @0 u32[64] = random
// IN d @1 u32 = 19
// OUT r @2 u32[64][8]
// EXPECT r = (lambda k: a[k] if k // wave == i // wave else 0)([i ^ 21, i ^ wave // 2, i ^ 19, i ^ 6, i - 1, i - 19, i + 17, i + 19][j])
#version 460
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uint a[]; };
layout(binding = 1) readonly buffer Distance { uint d; };
layout(binding = 2) writeonly buffer Rs { uint r[][8]; };

uint if_within(uint lane, uint value) { return lane < gl_SubgroupSize ? value : 0; }

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint lane = gl_SubgroupInvocationID, x = a[i];
  r[i] = uint[](subgroupShuffleXor(x, 21), subgroupShuffleXor(x, gl_SubgroupSize / 2), subgroupShuffleXor(x, d),
      subgroupShuffle(x, lane ^ 6), if_within(lane - 1, subgroupShuffleUp(x, 1)),
      if_within(lane - d, subgroupShuffleUp(x, d)), if_within(lane + 17, subgroupShuffleDown(x, 17)),
      if_within(lane + d, subgroupShuffleDown(x, d)));
}
