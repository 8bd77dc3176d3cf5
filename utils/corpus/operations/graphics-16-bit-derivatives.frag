// Derivatives of 16-bit values, single and packed.
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_16bit_storage : require
layout(location = 0) in f16vec4 p;
layout(location = 1) flat in i16vec4 i;
layout(location = 0) out vec4 color;
void main() {
  f16vec2 pair = dFdx(p.xy) + dFdyFine(p.zw * p.xy);
  color = vec4(pair, dFdxFine(p.z), dFdy(p.w));
}
