// One struct goes from std140 to std430 and to the scalar layout. Its booleans become 0 or 1.
// UNIFORM block @0 u32[4][16] = 0|0..9
// INOUT middle @1 u32[4][8] = 77
// OUT tight @2 u32[4][6]
#version 460
#extension GL_EXT_scalar_block_layout : require
layout(local_size_x = 4) in;

struct Entry { bool flag; uint list[2]; bvec3 mask; };
layout(binding = 0) uniform Block { Entry padded[4]; };
layout(binding = 1) buffer Middle { Entry middle[]; };
layout(binding = 2, scalar) writeonly buffer Tight { Entry tight[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  Entry entry = padded[i];
  entry.flag = !entry.flag;
  entry.mask = not(entry.mask);
  middle[i] = entry;
  tight[3 - i] = entry;
}
