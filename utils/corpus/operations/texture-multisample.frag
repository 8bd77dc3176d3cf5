// Fetches of samples, through the fragment mask where there is one.
#version 460
layout(binding = 0) uniform sampler2DMS s;
layout(binding = 1) uniform sampler2DMSArray a;
layout(location = 0) in vec4 p;
layout(location = 1) flat in ivec4 i;
layout(location = 0) out vec4 color;
void main() {
  color = texelFetch(s, i.xy, i.z);
  color += texelFetch(a, i.xyz, 1).xxzz;
}
