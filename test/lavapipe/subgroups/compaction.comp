// Ballots give each kept element its place.
// IN a @0 u32[128] = 0..99
// INOUT r @1 u32[128] = 1000
#version 460
#extension GL_KHR_shader_subgroup_ballot : require
layout(local_size_x = 128) in;
layout(binding = 0) readonly buffer As { uint a[]; };
layout(binding = 1) buffer Rs { uint r[]; };

shared uint counts[128];

void main() {
  uint i = gl_GlobalInvocationID.x;
  bool keep = a[i] % 3 == 0;
  uvec4 kept = subgroupBallot(keep);
  if (subgroupElect()) counts[gl_SubgroupID] = subgroupBallotBitCount(kept);
  barrier();
  uint place = subgroupBallotExclusiveBitCount(kept);
  for (uint k = 0; k < gl_SubgroupID; k++) place += counts[k];
  if (keep) r[place] = a[i];
}
