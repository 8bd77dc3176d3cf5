// Results that depend on the subgroup's size, which formulas judge.
// IN a @0 i32[64] = -99..99
// OUT size @1 i32[64]
// OUT sum @2 i32[64]
// OUT most @3 i32[64]
// OUT last @4 i32[64]
// OUT product @5 i32[64]
// EXPECT size = wave * 100 + 64 // wave
// EXPECT sum = sum(a[i - i % wave :][:wave])
// EXPECT most = max(a[i - i % wave : i], default=-(2**31))
// EXPECT last = max(n for n in range(wave) if n == 0 or a[i - i % wave + n] > 50)
// EXPECT product = prod(x | 1 for x in a[i - i % wave : i + 1])
#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { int a[]; };
layout(binding = 1) writeonly buffer Size { int size[]; };
layout(binding = 2) writeonly buffer Sum { int sum[]; };
layout(binding = 3) writeonly buffer Most { int most[]; };
layout(binding = 4) writeonly buffer Last { int last[]; };
layout(binding = 5) writeonly buffer Product { int product[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  size[i] = int(gl_SubgroupSize * 100 + gl_NumSubgroups);
  sum[i] = subgroupAdd(a[i]);
  most[i] = subgroupExclusiveMax(a[i]);
  last[i] = int(subgroupBallotFindMSB(subgroupBallot(gl_SubgroupInvocationID == 0 || a[i] > 50)));
  product[i] = subgroupInclusiveMul(a[i] | 1);
}
