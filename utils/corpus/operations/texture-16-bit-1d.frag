// 16-bit coordinates of one-dimensional textures and images.
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_16bit_storage : require
layout(binding = 0) uniform sampler1D s;
layout(binding = 1, rgba8) uniform image1D m;
layout(location = 0) in f16vec4 p;
layout(location = 1) flat in i16vec4 i;
layout(location = 0) out vec4 color;
void main() {
  color = texture(s, float(p.x));
  color += textureGrad(s, float(p.x), float(p.y), float(p.z));
  color += imageLoad(m, int(i.x));
}
