// The masks of lanes, and what is read from a ballot, cut down to a lane's own eight.
// IN a @0 u32[64] = 0..1
// OUT r @1 u32[64][12]
#version 460
#extension GL_KHR_shader_subgroup_ballot : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uint a[]; };
layout(binding = 1) writeonly buffer Rs { uint r[][12]; };

uint own_eight(uvec4 mask) { return mask[gl_SubgroupInvocationID / 32] >> (gl_SubgroupInvocationID & 24) & 255; }

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint lane = gl_SubgroupInvocationID;
  uvec4 ballot = subgroupBallot(a[i] != 0);
  r[i] = uint[](own_eight(gl_SubgroupEqMask), own_eight(gl_SubgroupLtMask), own_eight(gl_SubgroupLeMask),
      own_eight(gl_SubgroupGtMask), own_eight(gl_SubgroupGeMask), own_eight(ballot),
      uint(subgroupInverseBallot(ballot)), uint(subgroupBallotBitExtract(ballot, lane ^ 3)),
      subgroupBallotInclusiveBitCount(ballot) - subgroupBallotExclusiveBitCount(ballot),
      lane - subgroupBallotFindLSB(gl_SubgroupGeMask), lane - subgroupBallotFindMSB(gl_SubgroupLeMask),
      i - lane + 5 - subgroupBroadcast(i, 5));
}
