// Quotients and remainders of 32-bit integers, with divisors that vary.
// IN a @0 i32[64][2] = any
// OUT r @1 i32[64][4]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { ivec2 a[]; };
layout(binding = 1) writeonly buffer Rs { int r[][4]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  int x = a[i].x, y = a[i].y == int(0) ? int(3) : a[i].y;
  int s = y == int(-1) ? int(-7) : y;  // The least integer over -1 is undefined.
  r[i] = int[](int(uint(x) / uint(y)), int(uint(x) % uint(y)), x / s, (x & ~(int(1) << 31)) % max(s, int(5)));
}
