// CRC-32 by bits, and by a table that the workgroup builds.
// IN a @0 u8[16][6] = random
// OUT r @1 u32[16][2]
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer As { uint8_t a[][6]; };
layout(binding = 1) writeonly buffer Rs { uvec2 r[]; };

shared uint table[16];

uint shift_out(uint crc, int bits) {
  for (int k = 0; k < bits; k++) crc = crc >> 1 ^ (0xedb88320u & -(crc & 1));
  return crc;
}

void main() {
  uint i = gl_GlobalInvocationID.x;
  table[i] = shift_out(i, 4);
  barrier();
  uint slow = ~0u, fast = ~0u;
  for (int k = 0; k < 6; k++) {
    slow = shift_out(slow ^ a[i][k], 8);
    fast ^= a[i][k];
    fast = fast >> 4 ^ table[fast & 15];
    fast = fast >> 4 ^ table[fast & 15];
  }
  r[i] = ~uvec2(slow, fast);
}
