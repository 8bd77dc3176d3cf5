// Images with samples.
#version 460
layout(binding = 0, rgba8) uniform image2DMS a;
layout(binding = 1, rgba8) uniform image2DMSArray b;
layout(location = 0) in vec4 p;
layout(location = 1) flat in ivec4 i;
layout(location = 0) out vec4 color;
void main() {
  color = imageLoad(a, i.xy, i.z);
  color += imageLoad(b, i.xyz, 2);
  imageStore(a, i.zw, 1, p);
  imageStore(b, i.wzy, i.x, p);
}
