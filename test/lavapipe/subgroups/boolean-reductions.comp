// Reductions and scans of booleans. Every eight lanes have an even count of each, so any size agrees.
// IN a @0 u32[64] = 0..1
// OUT r @1 u32[64][8]
#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uint a[]; };
layout(binding = 1) writeonly buffer Rs { uint r[][8]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  bool paired = a[i / 2] != 0, third = i % 8 == 3;
  r[i] = uint[](uint(subgroupXor(paired)), uint(subgroupInclusiveXor(paired)), uint(subgroupExclusiveXor(paired)),
      uint(subgroupOr(third)), uint(subgroupAnd(third)), uint(subgroupAnd(a[i] < 2)),
      uint(subgroupInclusiveOr(third) && i % 8 >= 3), uint(subgroupExclusiveAnd(!third) && i % 8 > 3));
}
