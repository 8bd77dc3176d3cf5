// Sums and differences of integers.
// IN a @0 i32[64][4] = 0|1|-1|-8..12|-8..12|any
// OUT r @1 i32[64][19]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { ivec4 a[]; };
layout(binding = 1) writeonly buffer Rs { int r[][19]; };

uint column = 0;
void put(int value) { r[gl_LocalInvocationIndex][column++] = value; }

void main() {
  ivec4 v = a[gl_LocalInvocationIndex];
  int x = v.x, y = v.y, z = v.z, w = v.w;
  put(x + 0);            // iadd-zero
  put(x + 3 + 4);        // iadd-constants
  put((9 - x) + 5);      // iadd-constant-difference
  put(x + -y);           // iadd-negated
  put((x - z) + z);      // iadd-subtracted
  put((y + 11) + z);     // iadd-constant-last
  put(x * y + x * z);    // iadd-common-factor
  put(x - 7);            // isub-constant
  put(0 - z);            // isub-from-zero
  put(x - x);            // isub-self
  put(z - -y);           // isub-negated
  put((x + w) - x);      // isub-added
  put(y - (y + w));      // isub-own-sum
  put(w - (w - x));      // isub-own-difference
  put(20 - (w + 6));     // isub-constant-sum
  put(-(-w));            // ineg-twice
  put(-(y - z));         // ineg-difference
  put(abs(-x));          // iabs-negated
  put(abs(x & 0x7ff0));  // iabs-natural
}
