// Functions call each other from several places, and each call has fresh locals.
// IN a @0 u32[64] = random
// OUT r @1 u32[64]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uint a[]; };
layout(binding = 1) writeonly buffer Rs { uint r[]; };

uint leaf(uint x) {
  uint counts[2] = uint[](1, 2);
  counts[x & 1] += x;
  return counts[0] * 3 + counts[1];
}

uint twig(uint x) { return leaf(x) ^ leaf(x >> 3); }
uint twig(uint x, uint y) { return x > y ? twig(x - y) : leaf(y); }
uint branch(uint x) { return twig(twig(x), leaf(~x)) + 1; }

void main() {
  uint i = gl_GlobalInvocationID.x;
  r[i] = branch(a[i]) - twig(i);
}
