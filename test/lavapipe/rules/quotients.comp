// Division of integers whose bounds are known.
// IN a @0 i32[64][4] = 0|1|-1|-8..12|-8..12|any
// OUT r @1 i32[64][6]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { ivec4 a[]; };
layout(binding = 1) writeonly buffer Rs { int r[][6]; };

uint column = 0;
void put(int value) { r[gl_LocalInvocationIndex][column++] = value; }

void main() {
  ivec4 v = a[gl_LocalInvocationIndex];
  int x = v.x, y = v.y, z = v.z, w = v.w;
  put((x & 0xffff) / ((y & 0xff) + 1));  // idiv-natural
  put((z & 0xffff) % ((w & 0xff) + 1));  // imod-natural
  put((x & 7) / 8);                      // udiv-bounded
  put((x & 7) / 7);
  put((y & 7) % 9);                      // umod-bounded
  put((y & 7) % 7);
}
