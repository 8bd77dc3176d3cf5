// Coordinates are interleaved into Morton codes, and taken out again.
// IN a @0 u32[64][2] = 0..65535
// OUT r @1 u32[64][4]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uvec2 a[]; };
layout(binding = 1) writeonly buffer Rs { uvec4 r[]; };

const uint masks[5] = uint[](0x55555555, 0x33333333, 0x0f0f0f0f, 0x00ff00ff, 0x0000ffff);

void main() {
  uint i = gl_GlobalInvocationID.x;
  uvec2 v = a[i];
  for (int k = 3; k >= 0; k--) v = (v | v << (1 << k)) & masks[k];
  uint code = v.x | v.y << 1;
  v = uvec2(code + 1, code + 1 >> 1) & masks[0];
  for (int k = 0; k < 4; k++) v = (v | v >> (1 << k)) & masks[k + 1];
  r[i] = uvec4(code, v, findMSB(code) / 2);
}
