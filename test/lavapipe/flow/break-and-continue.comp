// Several breaks and continues in one loop, some nested in ifs.
// IN a @0 u32[64] = random
// OUT r @1 u32[64][2]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uint a[]; };
layout(binding = 1) writeonly buffer Rs { uvec2 r[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint x = a[i], sum = 0, k;
  for (k = 0; k < 40; k++) {
    uint digit = x >> (k % 8 * 4) & 15;
    if (digit == 0) break;
    if (digit < 4) continue;
    if (digit > 11) {
      sum ^= k;
      if (sum > 60) break;
      else if (digit == 13) continue;
      sum += 2;
    }
    sum += digit;
  }
  r[i] = uvec2(sum, k);
}
