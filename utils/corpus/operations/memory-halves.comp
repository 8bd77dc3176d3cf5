#version 460
// Buffer loads and stores of 16-bit vectors that are aligned to two bytes only.
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_scalar_block_layout : require
layout(local_size_x = 64) in;
struct Item { uint16_t a; u16vec3 b; u16vec4 c; uint16_t d; };
layout(binding = 0, scalar) buffer In { Item src[]; };
layout(binding = 1, scalar) buffer Out { Item dst[]; };
void main() {
  uint i = gl_LocalInvocationIndex;
  Item item = src[i];
  dst[i].b = item.c.wzx;
  dst[i].c = u16vec4(item.b, item.a);
  dst[i + 64].d = item.d;
}
