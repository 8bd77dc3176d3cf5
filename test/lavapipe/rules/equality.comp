// Equality of integers.
// IN a @0 u32[64][4] = 0|1|0xffffffff|0..12|any|any
// OUT r @1 u32[64][14]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uvec4 a[]; };
layout(binding = 1) writeonly buffer Rs { uint r[][14]; };

uint column = 0;
void put(bool value) { r[gl_LocalInvocationIndex][column++] = uint(value); }

void main() {
  uvec4 v = a[gl_LocalInvocationIndex];
  uint x = v.x, y = v.y, z = v.z, w = v.w;
  put(x == x);                        // ieq-self
  put(y != y);                        // ine-self
  put(!(x == y));                     // inot-ieq
  put(!(z != w));                     // inot-ine
  put((x < z) == true);               // ieq-boolean
  put((y < w) != true);
  put((x & 6u) == 1u);                // ieq-impossible
  put((x & 6u) != 8u);                // ine-impossible
  put(x + 1u == 2u);                  // ieq-offset
  put(y + 2u != 1u);                  // ine-offset
  put(x - z == 0u);                   // ieq-difference
  put(y - w != 0u);                   // ine-difference
  put(all(bvec2(x == 0u, w == 0u)));  // iand-both-zero
  put(any(bvec2(y != 0u, z != 0u)));  // ior-either-nonzero
}
