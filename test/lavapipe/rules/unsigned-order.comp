// The order of unsigned integers.
// IN a @0 u32[64][4] = 0|1|0xffffffff|0..12|any|any
// OUT r @1 u32[64][12]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uvec4 a[]; };
layout(binding = 1) writeonly buffer Rs { uint r[][12]; };

uint column = 0;
void put(bool value) { r[gl_LocalInvocationIndex][column++] = uint(value); }

void main() {
  uvec4 v = a[gl_LocalInvocationIndex];
  uint x = v.x, y = v.y, z = v.z, w = v.w;
  put(x < x);           // ult-self
  put(x >= x);          // uge-self
  put(!(x < y));        // inot-ult
  put(!(z >= w));       // inot-uge
  put(x < 0u);          // ult-zero
  put(y >= 0u);         // uge-zero
  put(z > 0u);          // ult-above-zero
  put((x & 7u) < 8u);   // ult-bounded
  put((x & 7u) < 7u);
  put((y & 7u) >= 8u);  // uge-bounded
  put((z & 7u) > 7u);   // ult-beyond-bound
  put((z & 7u) > 6u);
}
