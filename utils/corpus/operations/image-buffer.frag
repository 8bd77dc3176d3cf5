// Texel buffers as images.
#version 460
layout(binding = 0, rgba8) uniform imageBuffer a;
layout(binding = 1, r32ui) uniform uimageBuffer b;
layout(location = 0) in vec4 p;
layout(location = 1) flat in ivec4 i;
layout(location = 0) out vec4 color;
void main() {
  color = imageLoad(a, i.x).xxzz;
  color += vec4(imageAtomicAdd(b, i.y, 3u));
  color += vec4(imageAtomicCompSwap(b, i.z, 1u, uint(i.w)));
  imageStore(a, i.y, p);
  imageStore(a, 5, vec4(p.xy, 0.0, 0.0));
  imageAtomicMax(b, 2, uint(i.x));
}
