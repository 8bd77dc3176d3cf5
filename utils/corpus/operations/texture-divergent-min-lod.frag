// A clamp on the level beside coordinates for whole quads.
#version 460
#extension GL_ARB_sparse_texture_clamp : require
layout(binding = 0) uniform sampler2D s;
layout(location = 0) in vec4 p;
layout(location = 1) flat in ivec4 i;
layout(location = 0) out vec4 color;
void main() {
  color = vec4(0.0);
  if (i.x > 1) color = textureClampARB(s, p.xy, p.z) + textureQueryLod(s, p.zw).xyxy;
}
