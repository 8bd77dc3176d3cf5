// A switch with shared labels, a default, and negative cases.
// IN a @0 i32[64] = -3..7
// OUT r @1 i32[64]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { int a[]; };
layout(binding = 1) writeonly buffer Rs { int r[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  int x = a[i], y = int(i);
  switch (x) {
  case -2: y = -y; break;
  case 0:
  case 1: y += 100; break;
  case 2: break;
  case 3: y *= y; break;
  case 5:
  case 1000000: y <<= 4; break;
  default: y = x;
  }
  r[i] = y;
}
