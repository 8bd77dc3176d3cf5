// A constant index lies beyond an array, in a branch that no lane takes.
// IN a @0 u32[64] = 0..9
// OUT r @1 u32[64]
// SPEC 0 u32 = 6
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uint a[]; };
layout(binding = 1) writeonly buffer Rs { uint r[]; };

layout(constant_id = 0) const uint slot = 0;

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint v[3] = uint[](i, a[i], 5);
  if (slot + a[i] < 3) v[slot] += 1;
  r[i] = v[0] + v[1] * v[2];
}
