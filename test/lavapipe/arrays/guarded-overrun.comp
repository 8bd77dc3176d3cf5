// Unrolling makes a constant index beyond an array, in a branch that no lane takes.
// IN a @0 u32[64] = 0..3
// OUT r @1 u32[64]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uint a[]; };
layout(binding = 1) writeonly buffer Rs { uint r[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint v[3] = uint[](i, 7, 5);
  for (uint k = 0; k < 4; k++) {
    if (k < a[i]) v[k] += k + 1;
  }
  r[i] = v[0] + v[1] * v[2];
}
