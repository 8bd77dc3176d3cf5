// A function returns from ifs, from nested loops and from a switch, and is called in a loop.
// IN a @0 u32[64] = 0..60
// OUT r @1 u32[64]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uint a[]; };
layout(binding = 1) writeonly buffer Rs { uint r[]; };

uint classify(uint x) {
  if (x < 2) return 0;
  for (uint p = 2; p < 6; p++) {
    for (uint q = p; p * q <= x; q++) {
      if (p * q == x) return p * 16 + q;
    }
    switch (x % 10) {
    case 3: return p;
    case 7: if (p == 4) return 200;
    }
  }
  if (x > 30) return 1;
  else return 255;
}

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint all_three = 0;
  for (uint k = 0; k < 3; k++) all_three = all_three << 8 | classify(a[i] + k);
  r[i] = all_three;
}
