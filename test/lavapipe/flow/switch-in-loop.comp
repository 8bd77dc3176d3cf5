// Inside a switch, `break` leaves the switch, and `continue` goes on with the loop around it.
// IN a @0 u32[64] = random
// OUT r @1 u32[64]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uint a[]; };
layout(binding = 1) writeonly buffer Rs { uint r[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint sum = 0;
  for (uint code = a[i]; code != 0; code >>= 3) {
    switch (code & 7) {
    case 0: continue;
    case 1: sum += 5; break;
    case 2:
      switch (sum & 3) {
      case 0: sum += 7; continue;
      case 1: break;
      default: sum *= 2;
      }
    case 3:
      for (uint k = 0; k < 4; k++) {
        if (++sum % 3 == 0) break;
      }
      break;
    }
    sum = sum * 3 + 1;
  }
  r[i] = sum;
}
