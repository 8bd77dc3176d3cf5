// A product is built by compare-and-swap, in a loop that lanes leave one by one.
// IN a @0 u32[24] = random
// INOUT product @1 u32[3] = 1
#version 460
layout(local_size_x = 24) in;
layout(binding = 0) readonly buffer As { uint a[]; };
layout(binding = 1) buffer Product { uint product[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint seen = 1, expected;
  do {
    expected = seen;
    seen = atomicCompSwap(product[i % 3], expected, expected * (a[i] | 1));
  } while (seen != expected);
}
