// An array too large for registers, filled in a loop and then followed like a list.
// IN a @0 u32[16] = 0..149
// OUT r @1 u32[16]
#version 460
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer As { uint a[]; };
layout(binding = 1) writeonly buffer Rs { uint r[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint next[150];
  for (uint k = 0; k < 150; k++) next[k] = (k * 7 + i) % 150;
  uint at = a[i], sum = 0;
  for (int k = 0; k < 6; k++) {
    sum += at;
    uint to = next[at];
    next[at] = k;
    at = to;
  }
  r[i] = sum + next[5] + next[149];
}
