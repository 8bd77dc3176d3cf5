// Cases fall into the next, and through a default in the middle.
// IN a @0 u32[64][2] = 0..7
// OUT r @1 u32[64]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uvec2 a[]; };
layout(binding = 1) writeonly buffer Rs { uint r[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint trace = 0;
  switch (a[i].x) {
  case 4: trace = trace * 10 + 1;
  case 1: trace = trace * 10 + 2;
    if (a[i].y < 3) break;
  default: trace = trace * 10 + 3;
  case 2: trace = trace * 10 + 4; break;
  case 6: trace = trace * 10 + 5;
  case 0: trace = trace * 10 + 6;
  }
  r[i] = trace;
}
