// A clamp on the level.
#version 460
#extension GL_ARB_sparse_texture_clamp : require
layout(binding = 0) uniform sampler2D s;
layout(location = 0) in vec4 p;
layout(location = 1) flat in ivec4 i;
layout(location = 0) out vec4 color;
void main() {
  color = textureClampARB(s, p.xy, p.z);
  color += textureClampARB(s, p.xy, p.z, p.w);
  color += textureGradOffsetClampARB(s, p.xy, p.zw, p.yx, ivec2(1, 1), p.x);
}
