#version 460
// Bytes and halves through a pointer.
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_8bit_storage : require
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 64) in;
struct Item { u8vec3 a; uint8_t b; u16vec3 c; };
layout(buffer_reference, scalar, buffer_reference_align = 2) buffer Items { Item at[]; };
layout(push_constant) uniform Root { Items src, dst; };
void main() {
  uint i = gl_LocalInvocationIndex;
  Item item = src.at[i];
  dst.at[i + 1000] = Item(item.a.zxy, src.at[5].b, item.c.yzx);
}
