// Votes among lanes that an if has picked, so that their outcome is known for any size.
// IN a @0 u32[64] = 0..3
// OUT r @1 u32[64][7]
#version 460
#extension GL_KHR_shader_subgroup_vote : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uint a[]; };
layout(binding = 1) writeonly buffer Rs { uint r[][7]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint x = a[i];
  bvec4 votes;
  if (x < 2) votes = bvec4(subgroupAll(x < 2), subgroupAny(x == 3), subgroupAllEqual(x / 2), subgroupAny(x == a[i]));
  else votes = bvec4(subgroupAll(x == 0), subgroupAny(x > 1), subgroupAllEqual(vec2(x / 2, 1)),
      subgroupAllEqual(x > 1));
  r[i] = uint[](uint(votes.x), uint(votes.y), uint(votes.z), uint(votes.w), uint(subgroupAllEqual(i)),
      uint(subgroupAll(i % 8 != 3)), uint(subgroupAny(i % 8 == 3)));
}
