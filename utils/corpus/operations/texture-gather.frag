// Gathers with constant and computed offsets, a level and a bias.
#version 460
#extension GL_AMD_texture_gather_bias_lod : require
layout(binding = 0) uniform sampler2D s;
layout(location = 0) in vec4 p;
layout(location = 1) flat in ivec4 i;
layout(location = 0) out vec4 color;
void main() {
  color = textureGather(s, p.xy, 2);
  color += textureGatherOffset(s, p.xy, i.xy, 1);
  color += textureGatherOffset(s, p.xy, ivec2(i.z, -2), 3).xxzz;
  color += textureGatherLodAMD(s, p.xy, p.z, 0);
  color += textureGather(s, p.zw, 1, p.x);
}
