// Texels are decoded from blocks of two 5:6:5 colours and two-bit weights.
// IN blocks @0 u32[4][2] = random
// OUT r @1 u8[64][4]
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Blocks { uvec2 blocks[]; };
layout(binding = 1) writeonly buffer Rs { u8vec4 r[]; };

uvec3 expand(uint colour) {
  uvec3 c = uvec3(colour >> 11, colour >> 5, colour) & uvec3(31, 63, 31);
  return c << uvec3(3, 2, 3) | c >> uvec3(2, 4, 2);
}

void main() {
  uint i = gl_GlobalInvocationID.x;
  uvec2 block = blocks[i / 16];
  uint first = block.x & 0xffff, second = block.x >> 16;
  uvec3 p = expand(first), q = expand(second);
  uvec4 palette[4] = uvec4[](uvec4(p, 255), uvec4(q, 255), uvec4((p + q) / 2, 255), uvec4(0));
  if (first > second) {
    palette[2].rgb = (2 * p + q) / 3;
    palette[3] = uvec4((p + 2 * q) / 3, 255);
  }
  r[i] = u8vec4(palette[block.y >> i % 16 * 2 & 3]);
}
