// The order of signed integers.
// IN a @0 i32[64][4] = 0|1|-1|-8..12|-8..12|any
// OUT r @1 u32[64][12]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { ivec4 a[]; };
layout(binding = 1) writeonly buffer Rs { uint r[][12]; };

uint column = 0;
void put(bool value) { r[gl_LocalInvocationIndex][column++] = uint(value); }

void main() {
  ivec4 v = a[gl_LocalInvocationIndex];
  int x = v.x, y = v.y, z = v.z, w = v.w;
  put(x < x);             // ilt-self
  put(x >= x);            // ige-self
  put(!(x < y));          // inot-ilt
  put(!(z >= w));         // inot-ige
  put((x & 7) < 8);       // ilt-bounded
  put((y & 7) >= 8);      // ige-bounded
  put((y & 7) >= 7);
  put((z & 7) < 0);       // ilt-natural
  put((w & 7) >= -2);     // ige-natural
  put((z & 7) > 7);       // ilt-beyond-bound
  put(x >= 0 && x < 10);  // iand-in-range
  put(y < 0 || y >= 10);  // ior-out-of-range
}
