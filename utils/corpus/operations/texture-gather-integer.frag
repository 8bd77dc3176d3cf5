// Gathers of integers, which need corrected coordinates before gfx9.
#version 460
layout(binding = 0) uniform usampler2D s;
layout(binding = 1) uniform isampler2DArray a;
layout(location = 0) in vec4 p;
layout(location = 1) flat in ivec4 i;
layout(location = 0) out vec4 color;
void main() {
  color = vec4(textureGather(s, p.xy, 2));
  color += vec4(textureGatherOffset(a, p.xyz, ivec2(1, 2), 1));
}
