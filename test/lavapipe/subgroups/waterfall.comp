// A loop serves one value at a time to all the lanes that have it.
// IN a @0 u32[64] = 0..5
// IN table @1 u32[6] = random
// OUT r @2 u32[64]
// INOUT served @3 u32[6] = 0
#version 460
#extension GL_KHR_shader_subgroup_ballot : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uint a[]; };
layout(binding = 1) readonly buffer Table { uint table[]; };
layout(binding = 2) writeonly buffer Rs { uint r[]; };
layout(binding = 3) buffer Served { uint served[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  for (bool done = false; !done;) {
    uint first = subgroupBroadcastFirst(a[i]);
    if (first == a[i]) {
      r[i] = table[first] + i;
      uint count = subgroupBallotBitCount(subgroupBallot(true));
      if (subgroupElect()) atomicAdd(served[first], count);
      done = true;
    }
  }
}
