#version 460
// Stores that skip components.
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_8bit_storage : require
#extension GL_EXT_shader_16bit_storage : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Out { uvec4 a[64]; u16vec4 b[64]; u8vec4 c[64]; u64vec4 d[64]; };
void main() {
  uint i = gl_LocalInvocationIndex;
  a[i].xzw = uvec3(i, 7, i * 3);
  b[i].yzw = u16vec3(i, i + 1, 9);
  c[i].xyw = u8vec3(i, 200, i + 2);
  d[i].yw = u64vec2(i, -1);
}
