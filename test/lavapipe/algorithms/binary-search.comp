// A search in a table of squares.
// IN a @0 u32[64] = 0..2600
// OUT r @1 u32[64]
// IN table @2 u32[50] = index
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uint a[]; };
layout(binding = 1) writeonly buffer Rs { uint r[]; };

layout(binding = 2) readonly buffer Table { uint roots[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint low = 0, high = roots.length();
  while (low < high) {
    uint middle = (low + high) / 2;
    if (roots[middle] * roots[middle] < a[i]) low = middle + 1;
    else high = middle;
  }
  r[i] = low;
}
