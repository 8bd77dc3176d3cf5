#version 460
// Buffer loads and stores of one to four bytes, at every alignment.
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_8bit_storage : require
#extension GL_EXT_scalar_block_layout : require
layout(local_size_x = 64) in;
struct Item { uint8_t a; u8vec2 b; u8vec3 c; u8vec4 d; uint8_t e; };
layout(binding = 0, scalar) readonly buffer In { Item src[]; };
layout(binding = 1, scalar) writeonly buffer Out { Item dst[]; };
void main() {
  uint i = gl_LocalInvocationIndex;
  dst[i].a = src[i].e;
  dst[i].b = src[i].c.zy;
  dst[i].c = src[i + 1].d.wyx;
  dst[i].d = src[i].b.xyyx;
}
