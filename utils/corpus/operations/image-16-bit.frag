// Images with 16-bit coordinates and data.
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_16bit_storage : require
layout(binding = 0, rgba16f) uniform image2D a;
layout(binding = 1, rgba16f) uniform image3D v;
layout(binding = 2, rgba16f) uniform imageBuffer b;
layout(location = 0) in f16vec4 p;
layout(location = 1) flat in i16vec4 i;
layout(location = 0) out vec4 color;
void main() {
  f16vec4 sum = f16vec4(imageLoad(a, ivec2(i.xy)));
  sum.xyz += f16vec3(imageLoad(v, ivec3(i.xyz)).xzw) + f16vec3(imageLoad(b, int(i.x)).xyz);
  imageStore(a, ivec2(i.zw), vec4(p));
  imageStore(v, ivec3(i.wzy), vec4(p.xyz, 0.0));
  imageStore(b, int(i.w), vec4(p));
  color = vec4(sum);
}
