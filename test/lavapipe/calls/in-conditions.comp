// Calls with loops and returns stand in a loop's test and in its step.
// IN a @0 u32[64] = 2..40
// OUT r @1 u32[64][2]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uint a[]; };
layout(binding = 1) writeonly buffer Rs { uvec2 r[]; };

bool is_prime(uint n) {
  for (uint d = 2; d * d <= n; d++) {
    if (n % d == 0) return false;
  }
  return true;
}

uint advance(uint n) {
  if (n % 2 == 0) return n + 1;
  return n + 2;
}

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint n, skipped = 0;
  for (n = a[i]; !is_prime(n); n = advance(n)) {
    if (n % 5 == 0) continue;
    skipped++;
  }
  r[i] = uvec2(n, skipped);
}
