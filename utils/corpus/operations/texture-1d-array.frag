// Layers of a one-dimensional texture.
#version 460
layout(binding = 0) uniform sampler1DArray s;
layout(location = 0) in vec4 p;
layout(location = 1) flat in ivec4 i;
layout(location = 0) out vec4 color;
void main() {
  color = texture(s, p.xy);
  color += textureGrad(s, p.xy, p.z, p.w);
  color += texelFetch(s, i.xy, i.z);
  color += textureQueryLod(s, p.x).xyxy;
}
