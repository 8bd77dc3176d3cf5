// Counting and finding the bits of a ballot, over the whole wave.
// IN a @0 u32[64] = 0..1
// OUT r @1 u32[64][7]
// EXPECT r = (lambda w, l: [sum(w), sum(w[:l]), sum(w[:l + 1]), w.index(1), wave - 1 - w[::-1].index(1), w[wave - 1 - l], w[l]][j])(a[i - i % wave:][:wave], i % wave)
#version 460
#extension GL_KHR_shader_subgroup_ballot : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uint a[]; };
layout(binding = 1) writeonly buffer Rs { uint r[][7]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uvec4 votes = subgroupBallot(a[i] == 1);
  r[i] = uint[](subgroupBallotBitCount(votes), subgroupBallotExclusiveBitCount(votes),
      subgroupBallotInclusiveBitCount(votes), subgroupBallotFindLSB(votes), subgroupBallotFindMSB(votes),
      uint(subgroupBallotBitExtract(votes, gl_SubgroupSize - 1 - gl_SubgroupInvocationID)),
      uint(subgroupInverseBallot(votes)));
}
