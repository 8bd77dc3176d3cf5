#version 460
// Votes, ballots and what is computed from ballots.
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_KHR_shader_subgroup_ballot : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint data[]; };
layout(push_constant) uniform Constants { uint k; };

void main() {
  uint i = gl_LocalInvocationIndex;
  uint x = data[i];
  data[i + 64] = uint(subgroupAll(x > 3u));
  data[i + 128] = uint(subgroupAny(x > 900u));
  data[i + 192] = uint(subgroupAllEqual(x >> 9));
  data[i + 256] = uint(subgroupAllEqual(uintBitsToFloat(x)));
  data[i + 320] = uint(subgroupAllEqual(x > 3u));
  data[i + 384] = uint(subgroupElect());
  data[i + 448] = uint(subgroupBallot(x > 9u).y);
  data[i + 512] = uint(subgroupBallot(k > 9u).x);
  data[i + 576] = uint(subgroupBallotBitCount(subgroupBallot(x > 9u)));
  data[i + 640] = uint(subgroupBallotExclusiveBitCount(subgroupBallot(x > 9u)));
  data[i + 704] = uint(subgroupBallotFindMSB(subgroupBallot(true)));
  data[i + 768] = uint(subgroupBallotFindLSB(subgroupBallot(true)));
  data[i + 832] = uint(subgroupInverseBallot(uvec4(k, ~k, 0, 0)));
  data[i + 896] = uint(gl_SubgroupLtMask.x ^ gl_SubgroupGeMask.y);
}
