// Loads and stores in every dimension.
#version 460
layout(binding = 0, rgba8) uniform image1D a;
layout(binding = 1, rg16f) uniform image1DArray b;
layout(binding = 2, r32f) uniform image2DArray c;
layout(binding = 3, rgba32f) uniform image3D d;
layout(binding = 4, rgba8) uniform imageCube e;
layout(binding = 5, rgba8) uniform imageCubeArray f;
layout(location = 0) in vec4 p;
layout(location = 1) flat in ivec4 i;
layout(location = 0) out vec4 color;
void main() {
  color = imageLoad(a, i.x);
  color += imageLoad(b, i.xy);
  color += imageLoad(c, i.xyz);
  color += imageLoad(d, i.yzw).yyww;
  color += imageLoad(e, i.xyz);
  color += imageLoad(f, i.xyz);
  imageStore(a, i.y, p);
  imageStore(b, i.zw, p);
  imageStore(c, i.wzy, p);
  imageStore(d, i.wzy, vec4(p.x, 0.0, p.y, p.x));
  imageStore(e, i.wzy, vec4(0.0));
}
