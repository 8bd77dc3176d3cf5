// Shuffles that stay within eight lanes, of values of each size.
// IN a @0 u64[64] = random
// IN pick @1 u32[64] = 0..7
// OUT r @2 u64[64][9]
#version 460
#extension GL_EXT_shader_subgroup_extended_types_int64 : require
#extension GL_EXT_shader_subgroup_extended_types_int16 : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uint64_t a[]; };
layout(binding = 1) readonly buffer Pick { uint pick[]; };
layout(binding = 2) writeonly buffer Rs { uint64_t r[][9]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint lane = gl_SubgroupInvocationID, from = lane & ~7u | pick[i], x = uint(a[i]);
  uint above = subgroupShuffleDown(x, 2), below = subgroupShuffleUp(x, 3);
  r[i] = uint64_t[](subgroupShuffle(x, from), subgroupShuffle(a[i], from), subgroupShuffle(uint16_t(x), from),
      uint(subgroupShuffle(x % 2 == 0, from)), subgroupShuffleXor(x, 1), subgroupShuffleXor(a[i], 5),
      subgroupShuffleXor(uvec2(x, i), 6).y, lane % 8 < 6 ? above : 0, lane % 8 >= 3 ? below : 0);
}
