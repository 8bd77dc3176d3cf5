// Volumes.
#version 460
layout(binding = 0) uniform sampler3D s;
layout(location = 0) in vec4 p;
layout(location = 1) flat in ivec4 i;
layout(location = 0) out vec4 color;
void main() {
  color = texture(s, p.xyz);
  color += textureGradOffset(s, p.xyz, p.yzw, p.wzy, ivec3(1, -2, 3));
  color += texelFetchOffset(s, i.xyz, i.w, ivec3(1, 2, 3));
  color += textureQueryLod(s, p.xyz).xyxy;
}
