// The least and the greatest of signed integers.
// IN a @0 i32[64][4] = 0|1|-1|-8..12|-8..12|any
// OUT r @1 i32[64][12]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { ivec4 a[]; };
layout(binding = 1) writeonly buffer Rs { int r[][12]; };

uint column = 0;
void put(int value) { r[gl_LocalInvocationIndex][column++] = value; }

void main() {
  ivec4 v = a[gl_LocalInvocationIndex];
  int x = v.x, y = v.y, z = v.z, w = v.w;
  put(min(x, x));           // imin-self
  put(max(y, y));           // imax-self
  put(min(min(x, 9), 4));   // imin-constants
  put(max(max(x, -9), 4));  // imax-constants
  put(min(x & 15, 20));     // imin-bounded
  put(min(x & 31, 20));
  put(max(y & 15, -3));     // imax-natural
  put(max(y & 15, 3));
  put(max(z, -z));          // imax-own-negation
  put(x < y ? x : y);       // bcsel-imin
  put(z < w ? w : z);       // bcsel-imax
  put(w < 0 ? -w : w);      // bcsel-iabs
}
