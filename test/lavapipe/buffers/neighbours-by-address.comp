// Accesses through a pointer are joined, and see a store through a binding to the same memory.
// INOUT r @0 u32[64][4] = random
// PUSH u64 = address(r)
#version 460
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 64) in;
struct Cell { uint a, b, c, d; };
layout(buffer_reference, buffer_reference_align = 16) coherent buffer Cells { Cell at[]; };
layout(binding = 0) coherent buffer Rs { Cell r[]; };
layout(push_constant) uniform Push { Cells cells; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint a = cells.at[i].a, b = cells.at[i].b;
  r[i].c = a + b;
  memoryBarrierBuffer();
  uint c = cells.at[i].c;
  cells.at[i].b = c * 3;
  cells.at[i].a = b;
}
