// Reductions and scans of booleans.
// IN a @0 u32[64] = 0..15
// OUT r @1 u32[64][9]
// EXPECT r = (lambda w, l: int([all(w), 0 in w, w.count(0) % 2, all(w[:l + 1]), 0 in w[:l], w[:l].count(0) % 2, all(w[l & -4:][:4]), 0 in w[l & -8:][:8], w[l & -32:][:32].count(0) % 2][j]))(a[i - i % wave:][:wave], i % wave)
#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_clustered : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uint a[]; };
layout(binding = 1) writeonly buffer Rs { bool r[][9]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  bool rare = a[i] == 0;
  bvec2 any_of = subgroupOr(bvec2(!rare, rare));
  r[i] = bool[](subgroupAnd(!rare), any_of.y, subgroupXor(rare), subgroupInclusiveAnd(!rare),
      subgroupExclusiveOr(rare), subgroupExclusiveXor(rare), subgroupClusteredAnd(!rare, 4),
      subgroupClusteredOr(rare, 8), subgroupClusteredXor(rare, 32));
}
