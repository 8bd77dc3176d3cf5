// Branches that constants decide, loops whose results nobody reads, and code after a jump.
// IN a @0 i32[64] = -9..9
// OUT r @1 i32[64][2]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { int a[]; };
layout(binding = 1) writeonly buffer Rs { ivec2 r[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  int x = a[i], unused = 0, mode = 2;
  for (int k = 0; k < x; k++) unused += k;
  if (mode == 1) x = 100;
  else if (mode * 2 == 4) x += 5;
  while (true) {
    if (x > 3) {
      x *= 2;
      break;
    } else {
      x--;
      break;
    }
    x = 0;
  }
  if (x > 0) {}
  r[i] = ivec2(x, mode);
  return;
  r[i] = ivec2(unused);
}
