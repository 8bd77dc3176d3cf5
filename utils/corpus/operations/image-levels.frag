// Levels of images, and coherent and volatile access.
#version 460
#extension GL_AMD_shader_image_load_store_lod : require
layout(binding = 0, rgba8) uniform image2D a;
layout(binding = 1, rgba8) uniform coherent image2D b;
layout(binding = 2, r32f) uniform volatile image1D c;
layout(location = 0) in vec4 p;
layout(location = 1) flat in ivec4 i;
layout(location = 0) out vec4 color;
void main() {
  color = imageLoadLodAMD(a, i.xy, i.z);
  color += imageLoad(b, i.xy);
  color += imageLoadLodAMD(c, i.x, 2);
  imageStoreLodAMD(a, i.zw, i.x, p);
  imageStore(b, i.zw, p);
  imageStore(c, i.w, p);
}
