// Selects.
// IN a @0 i32[64][4] = 0|1|-1|-8..12|-8..12|any
// OUT r @1 i32[64][14]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { ivec4 a[]; };
layout(binding = 1) writeonly buffer Rs { int r[][14]; };

uint column = 0;
void put(int value) { r[gl_LocalInvocationIndex][column++] = value; }

void main() {
  ivec4 v = a[gl_LocalInvocationIndex];
  int x = v.x, y = v.y, z = v.z, w = v.w;
  put(mix(x, y, true));                  // bcsel-true
  put(mix(x, y, false));                 // bcsel-false
  put(mix(x, x, y < z));                 // bcsel-same
  put(mix(x, y, !(x < z && y < w)));     // bcsel-inverted
  put(mix(w, mix(x, y, z < 3), z < 3));  // bcsel-known-then
  put(mix(mix(x, y, w < 3), z, w < 3));  // bcsel-known-else
  put(mix(w, mix(w, x, y < 5), z < 5));  // bcsel-both
  put(mix(mix(y, z, x < 7), z, w < 7));  // bcsel-either
  put(mix(x, y, x == y));                // bcsel-equal
  put(mix(x + y, x + z, w < 9));         // bcsel-common-iadd
  put(mix(3, 8, x < 2) + 5);             // iadd-of-choice
  put(mix(3, 8, y < 2) << 2);            // ishl-of-choice
  put(int(x < 1) & int(y < 1));          // iand-of-b2i
  put(int(z < 1) | int(w < 1));          // ior-of-b2i
}
