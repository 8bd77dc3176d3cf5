// Sizes, levels and samples.
#version 460
layout(binding = 0) uniform sampler2D s;
layout(binding = 1) uniform samplerCubeArray c;
layout(binding = 2) uniform sampler2DMS m;
layout(location = 0) in vec4 p;
layout(location = 1) flat in ivec4 i;
layout(location = 0) out vec4 color;
void main() {
  color = vec4(textureSize(s, i.x), textureQueryLevels(s), textureSamples(m));
  color.xyz += vec3(textureSize(c, 0));
}
