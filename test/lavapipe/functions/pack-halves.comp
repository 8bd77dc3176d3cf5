// Floats that halves can hold are packed, and unpacked again.
// IN a @0 f32[64][2] = -64..64/0.0625|65504|inf
// IN b @1 u32[64] = 0x04000400..0x7b000400/0x10000|0x3c000400..0x3c007bff|0xc0008400..0xc000fbff
// OUT r @2 u32[64][3]
// OUT s @3 f32[64][3][2]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { vec2 a[]; };
layout(binding = 1) readonly buffer Bs { uint b[]; };
layout(binding = 2) writeonly buffer Rs { uint r[][3]; };
layout(binding = 3) writeonly buffer Ss { vec2 s[][3]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  r[i] = uint[](packHalf2x16(a[i]), packHalf2x16(vec2(a[i].y, 0)), packHalf2x16(unpackHalf2x16(b[i]).yx));
  s[i] = vec2[](unpackHalf2x16(b[i]), unpackHalf2x16(b[i] >> 16), unpackHalf2x16(b[i] << 16));
}
