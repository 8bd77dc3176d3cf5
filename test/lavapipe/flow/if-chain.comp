// A chain of ifs whose arms set different variables.
// IN a @0 i32[64][2] = -20..20
// OUT r @1 i32[64][4]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { ivec2 a[]; };
layout(binding = 1) writeonly buffer Rs { ivec4 r[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  int x = a[i].x, y = a[i].y, p = 1, q = 2, s = 3;
  if (x < -10) {
    p = y;
  } else if (x < 0) {
    q = x * y;
    if (y > 5) s = -q;
  } else if (x == y || y > 15) {
    p = q = 9;
  } else {
    s = x / (abs(y) + 1);
  }
  r[i] = ivec4(p, q, s, p + q * s);
}
