// Gathers of integers from cubes, which need another format before gfx9.
#version 460
layout(binding = 0) uniform usamplerCube s;
layout(binding = 1) uniform isamplerCube t;
layout(location = 0) in vec4 p;
layout(location = 1) flat in ivec4 i;
layout(location = 0) out vec4 color;
void main() {
  color = vec4(textureGather(s, p.xyz, 2));
  color += vec4(textureGather(t, p.yzw, 0));
}
