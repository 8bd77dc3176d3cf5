// Comparisons with a depth.
#version 460
layout(binding = 0) uniform sampler2DShadow s;
layout(binding = 1) uniform sampler2DArrayShadow a;
layout(binding = 2) uniform samplerCubeShadow c;
layout(location = 0) in vec4 p;
layout(location = 1) flat in ivec4 i;
layout(location = 0) out vec4 color;
void main() {
  color.x = texture(s, p.xyz) + texture(s, p.xyz, p.w) + textureLod(s, p.xyz, 0.0);
  color.y = textureGradOffset(a, p, p.xy, p.zw, ivec2(1, 2));
  color.z = texture(c, p);
  color.w = textureLodOffset(s, p.xyz, p.w, ivec2(-8, 7));
  color += textureGather(s, p.xy, p.z) + textureGatherOffset(s, p.xy, p.z, i.xy);
}
