// Products of integers.
// IN a @0 i32[64][4] = 0|1|-1|-8..12|-8..12|any
// OUT r @1 i32[64][10]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { ivec4 a[]; };
layout(binding = 1) writeonly buffer Rs { int r[][10]; };

uint column = 0;
void put(int value) { r[gl_LocalInvocationIndex][column++] = value; }

void main() {
  ivec4 v = a[gl_LocalInvocationIndex];
  int x = v.x, y = v.y, z = v.z, w = v.w;
  put(x * 0);           // imul-zero
  put(x * 1);           // imul-one
  put(x * -1);          // imul-minus-one
  put(x * 3 * 7);       // imul-constants
  put((y << 2) * 5);    // imul-shifted
  put(z * 64);          // imul-power-of-two
  put((w + 3) * 11);    // imul-offset
  put(x * int(y < z));  // imul-boolean
  put((z * 13) << 3);   // ishl-product
  put((y + 9) << 4);    // ishl-offset
}
