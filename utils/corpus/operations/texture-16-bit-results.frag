// Results of 16 bits.
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_16bit_storage : require
layout(binding = 0) uniform sampler2D s;
layout(binding = 1) uniform samplerBuffer b;
layout(location = 0) in vec4 p;
layout(location = 1) flat in ivec4 i;
layout(location = 0) out vec4 color;
void main() {
  f16vec4 sum = f16vec4(texture(s, p.xy));
  sum.xyz += f16vec3(textureLod(s, p.zw, 1.0).xzw);
  sum.w *= float16_t(texelFetch(s, i.xy, 0).y);
  sum += f16vec4(textureGather(s, p.yx, 1));
  sum.xyz += f16vec3(texelFetch(b, i.z).xyz);
  color = vec4(sum);
}
