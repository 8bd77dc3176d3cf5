// Inputs of 16 bits in either half of a slot, also in a loop.
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_16bit_storage : require
layout(location = 2) in f16vec4 late;
layout(location = 3) flat in u16vec4 late_flat;
layout(location = 0) in f16vec4 p;
layout(location = 1) flat in i16vec4 i;
layout(location = 0) out vec4 color;
void main() {
  f16vec4 sum = p + f16vec4(i);
  for (int k = 0; k < int(i.x & 3s); ++k) sum = sum * late + f16vec4(late_flat);
  color = vec4(sum);
}
