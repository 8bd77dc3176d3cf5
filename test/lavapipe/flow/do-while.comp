// Loops that test at their end, where `continue` goes to the test.
// IN a @0 u32[64] = any
// OUT r @1 u32[64][4]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uint a[]; };
layout(binding = 1) writeonly buffer Rs { uvec4 r[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint x = a[i], digits = 0, sum = 0, once = 0;
  do {
    digits++;
    if (x % 2 == 0) continue;
    sum += x % 10;
  } while ((x /= 10) != 0);
  do {
    if (digits > 5) break;
    if (sum > 6) continue;
    once = 1;
  } while (false);
  r[i] = uvec4(x, digits, sum, once);
}
