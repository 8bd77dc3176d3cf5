// Three loops deep, with bounds that depend on the outer counters.
// IN a @0 u32[64] = 0..4
// OUT r @1 u32[64]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uint a[]; };
layout(binding = 1) writeonly buffer Rs { uint r[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint hash = 1;
  for (uint x = 0; x < 3; x++) {
    for (uint y = x; y < a[i]; y++) {
      if (y == 2 && x == 1) continue;
      for (uint z = 0; z <= x; z++) {
        hash = hash * 33 + x * 16 + y * 4 + z;
        if (hash % 7 == 0) break;
      }
      if (hash % 11 == 0) break;
    }
  }
  r[i] = hash;
}
