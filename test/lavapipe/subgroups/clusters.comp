// Reductions of clusters. lavapipe lacks them, so formulas judge.
// IN a @0 i32[64] = -99..99
// OUT sums @1 i32[64][6]
// OUT least @2 f32[64]
// OUT flags @3 u32[64][3]
// EXPECT sums = sum(a[i - i % 2**j :][: 2**j])
// EXPECT least = min(a[i - i % 4 :][:4])
// EXPECT flags = [all, any, lambda bits: sum(bits) % 2][j]([x > -50 for x in a[i - i % 4 :][:4]])
#version 460
#extension GL_KHR_shader_subgroup_clustered : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { int a[]; };
layout(binding = 1) writeonly buffer Sums { int sums[][6]; };
layout(binding = 2) writeonly buffer Least { float least[]; };
layout(binding = 3) writeonly buffer Flags { uint flags[][3]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  int x = a[i];
  sums[i] = int[](subgroupClusteredAdd(x, 1), subgroupClusteredAdd(x, 2), subgroupClusteredAdd(x, 4),
      subgroupClusteredAdd(x, 8), subgroupClusteredAdd(x, 16), subgroupClusteredAdd(x, 32));
  least[i] = subgroupClusteredMin(float(x), 4);
  flags[i] = uint[](uint(subgroupClusteredAnd(x > -50, 4)), uint(subgroupClusteredOr(x > -50, 4)),
      uint(subgroupClusteredXor(x > -50, 4)));
}
