// Constants that are computed from specialisation constants.
// OUT r @0 i32[8][8]
// SPEC 0 i32 = -29
// SPEC 1 u32 = 5
#version 460
layout(local_size_x = 8) in;
layout(binding = 0) writeonly buffer Rs { int r[][8]; };

layout(constant_id = 0) const int n = 1;
layout(constant_id = 1) const uint m = 1;
const int sum = n * 3 + int(m) - 1, quotient = n / 4, shifted = n >> 2 ^ ~n << m;
const uint rest = 1000u % (m + 2) | 64u / m;
const bool both = n < 0 == !(m >= 6u) ^^ n == 7;
const ivec3 triple = ivec3(n, sum, 3);
const ivec2 pair = triple.zx + ivec2(1, 2);

void main() {
  uint i = gl_GlobalInvocationID.x;
  r[i] = int[](sum, quotient, shifted, int(rest), both ? -n : n, pair.x, pair.y, triple[i % 3]);
}
