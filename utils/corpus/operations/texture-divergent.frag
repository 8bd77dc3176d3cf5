// Samples in divergent control flow, whose coordinates are computed beforehand for whole quads.
#version 460
layout(binding = 0) uniform sampler2D s;
layout(binding = 1) uniform sampler2DShadow d;
layout(binding = 2) uniform sampler2DArray a;
layout(binding = 3) uniform samplerCube c;
layout(location = 0) in vec4 p;
layout(location = 1) flat in ivec4 i;
layout(location = 0) out vec4 color;
void main() {
  color = vec4(0.0);
  if (i.x > 1) {
    color = textureOffset(s, p.xy, ivec2(1, 2), p.z) + texture(a, p.xyz);
  } else if (i.y > 1) {
    color = texture(c, p.yzw) + texture(d, p.zwx);
  }
  for (int k = 0; k < (i.z & 3); ++k) color = color * 0.5 + texture(s, p.wz);
}
