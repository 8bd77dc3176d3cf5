// Layers of a two-dimensional texture, also a constant one.
#version 460
layout(binding = 0) uniform sampler2DArray s;
layout(location = 0) in vec4 p;
layout(location = 1) flat in ivec4 i;
layout(location = 0) out vec4 color;
void main() {
  color = texture(s, p.xyz);
  color += texture(s, vec3(p.xy, 2.0));
  color += textureGrad(s, p.xyz, p.zw, p.wx);
  color += texelFetch(s, i.xyz, 0);
  color += textureGather(s, p.yzw, 3);
  color += textureQueryLod(s, p.xy).xyxy;
}
