// Code points are encoded as UTF-8, and decoded again.
// IN a @0 u32[64] = 0..127|128..2047|2048..65535|65536..1114111
// OUT r @1 u32[64][2]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uint a[]; };
layout(binding = 1) writeonly buffer Rs { uvec2 r[]; };

uint encode(uint point) {
  if (point < 128) return point;
  int more = point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
  uint bytes = 0;
  for (int k = 0; k < more; k++, point >>= 6) bytes = (bytes | 128 | point & 63) << 8;
  return bytes | 0xff80 >> more & 255 | point;
}

uint decode(uint bytes) {
  int ones = 7 - findMSB(~bytes & 255);
  uint point = bytes & 127 >> ones;
  while (--ones > 0) point = point << 6 | (bytes >>= 8) & 63;
  return point;
}

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint bytes = encode(a[i]);
  r[i] = uvec2(bytes, decode(bytes));
}
