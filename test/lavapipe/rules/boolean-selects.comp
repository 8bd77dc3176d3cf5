// Selects of booleans, and comparisons of what a boolean has chosen.
// IN a @0 i32[64][4] = 0|1|-1|-8..12|-8..12|any
// OUT r @1 u32[64][10]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { ivec4 a[]; };
layout(binding = 1) writeonly buffer Rs { uint r[][10]; };

uint column = 0;
void put(bool value) { r[gl_LocalInvocationIndex][column++] = uint(value); }

void main() {
  ivec4 v = a[gl_LocalInvocationIndex];
  int x = v.x, y = v.y, z = v.z, w = v.w;
  put(mix(x < y, true, z < w));   // bcsel-or
  put(mix(false, x < z, y < w));  // bcsel-and
  put(mix(x < w, false, y < z));  // bcsel-and-not
  put(mix(true, y < x, w < z));   // bcsel-or-not
  put(mix(x < 1, y < 1, y < 1));  // bcsel-or-itself
  put(mix(z < 1, w < 1, z < 1));  // bcsel-and-itself
  put(mix(3, 8, x < 2) == 8);     // ieq-of-choice
  put(mix(3, 8, y < 2) != 8);     // ine-of-choice
  put(int(z < 2) == 0);           // ieq-of-b2i
  put(int(w < 2) != 0);           // ine-of-b2i
}
