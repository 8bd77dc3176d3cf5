// Switches on a uniform value and on a constant, and one with only a default.
// GROUPS 5
// OUT r @0 u32[40]
#version 460
layout(local_size_x = 8) in;
layout(binding = 0) writeonly buffer Rs { uint r[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint x = i, mode = 1;
  switch (gl_WorkGroupID.x) {
  case 0: x += 10;
  case 3: x *= 3; break;
  case 1: r[i] = 77; return;
  }
  switch (mode) {
  case 0: x = 0; break;
  case 1: x += 1000;
  case 2: x += 2000;
  }
  switch (x) {
  default:
    if (x % 2 == 0) break;
    x = ~x;
  }
  r[i] = x;
}
