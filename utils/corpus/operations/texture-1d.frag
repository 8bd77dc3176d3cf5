// One-dimensional textures, which gfx9 stores as two-dimensional.
#version 460
layout(binding = 0) uniform sampler1D s;
layout(location = 0) in vec4 p;
layout(location = 1) flat in ivec4 i;
layout(location = 0) out vec4 color;
void main() {
  color = texture(s, p.x);
  color += textureLod(s, p.y, p.z);
  color += textureGrad(s, p.x, p.y, p.z);
  color += texelFetch(s, i.x, i.y);
  color += textureOffset(s, p.w, 3);
  color += textureQueryLod(s, p.x).xyxy;
}
