// Coordinates, levels and derivatives of 16 bits.
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_16bit_storage : require
layout(binding = 0) uniform sampler3D v;
layout(binding = 1) uniform sampler2D s;
layout(location = 0) in f16vec4 p;
layout(location = 1) flat in i16vec4 i;
layout(location = 0) out vec4 color;
void main() {
  color = texture(v, vec3(p.xyz));
  color += texture(s, vec2(p.xy), float(p.z));
  color += textureLod(s, vec2(p.yx), float(p.w));
  color += textureGrad(v, vec3(p.xyz), vec3(p.yzw), vec3(p.wzy));
  color += textureGrad(s, gl_FragCoord.xy, vec2(p.xy), vec2(p.zw));
  color += texelFetch(s, ivec2(i.xy), int(i.z));
}
