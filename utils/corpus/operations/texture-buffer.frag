// Fetches from texel buffers.
#version 460
layout(binding = 0) uniform samplerBuffer s;
layout(binding = 1) uniform usamplerBuffer u;
layout(location = 0) in vec4 p;
layout(location = 1) flat in ivec4 i;
layout(location = 0) out vec4 color;
void main() {
  color = texelFetch(s, i.x);
  color += texelFetch(s, 7).yyyy;
  color += vec4(texelFetch(u, i.y).xzxz);
  color += vec4(textureSize(s));
}
