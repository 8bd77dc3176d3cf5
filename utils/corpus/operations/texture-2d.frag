// Samples with a bias, a level, level zero, offsets and a projector.
#version 460
layout(binding = 0) uniform sampler2D s;
layout(location = 0) in vec4 p;
layout(location = 1) flat in ivec4 i;
layout(location = 0) out vec4 color;
void main() {
  color = texture(s, p.xy, p.z);
  color += textureLod(s, p.xy, p.w);
  color += textureLod(s, p.zw, 0.0).yyww;
  color += textureOffset(s, p.yx, ivec2(-3, 5));
  color += textureOffset(s, p.yx, ivec2(1, 0), p.w);
  color += textureLodOffset(s, p.xz, 2.0, ivec2(0, -1));
  color += textureProj(s, p.xyz);
  color += textureQueryLod(s, p.xy).xyxy;
}
