// Logic on the bits of integers.
// IN a @0 u32[64][4] = 0|1|0xffffffff|0..12|any|any
// OUT r @1 u32[64][18]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uvec4 a[]; };
layout(binding = 1) writeonly buffer Rs { uint r[][18]; };

uint column = 0;
void put(uint value) { r[gl_LocalInvocationIndex][column++] = value; }

void main() {
  uvec4 v = a[gl_LocalInvocationIndex];
  uint x = v.x, y = v.y, z = v.z, w = v.w;
  put(x & x);                // iand-self
  put(y | y);                // ior-self
  put(z ^ z);                // ixor-self
  put(x | 0u);               // ior-zero
  put(y ^ 0u);               // ixor-zero
  put(z | ~0u);              // ior-ones
  put(w ^ ~0u);              // ixor-ones
  put(x & ~x);               // iand-complement
  put(x | ~x);               // ior-complement
  put((x & y) & x);          // iand-repeated
  put((x | z) | x);          // ior-repeated
  put((y | w) & y);          // iand-absorbed
  put((z & w) | z);          // ior-absorbed
  put((x ^ w) ^ x);          // ixor-undone
  put(~(x + y) & ~(z + w));  // iand-of-nots
  put(~(x + z) | ~(y + w));  // ior-of-nots
  put((y & z) | (y & w));    // ior-common-mask
  put(~~z);                  // inot-twice
}
