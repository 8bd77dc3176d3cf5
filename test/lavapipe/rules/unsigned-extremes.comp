// The least and the greatest of unsigned integers.
// IN a @0 u32[64][4] = 0|1|0xffffffff|0..12|any|any
// OUT r @1 u32[64][9]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uvec4 a[]; };
layout(binding = 1) writeonly buffer Rs { uint r[][9]; };

uint column = 0;
void put(uint value) { r[gl_LocalInvocationIndex][column++] = value; }

void main() {
  uvec4 v = a[gl_LocalInvocationIndex];
  uint x = v.x, y = v.y, z = v.z, w = v.w;
  put(min(x, x));            // umin-self
  put(max(y, y));            // umax-self
  put(min(min(x, 9u), 4u));  // umin-constants
  put(max(max(x, 9u), 4u));  // umax-constants
  put(min(x >> 28, 15u));    // umin-bounded
  put(min(x >> 28, 14u));
  put(max(y, 0u));           // umax-zero
  put(x < y ? x : y);        // bcsel-umin
  put(z < w ? w : z);        // bcsel-umax
}
