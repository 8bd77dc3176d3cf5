// Residency codes of images.
#version 460
#extension GL_ARB_sparse_texture2 : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_image_int64 : require
layout(binding = 0, rgba8) uniform image2D a;
layout(binding = 1, r64ui) uniform u64image2D u;
layout(location = 0) in vec4 p;
layout(location = 1) flat in ivec4 i;
layout(location = 0) out vec4 color;
void main() {
  vec4 texel;
  u64vec4 wide;
  bool resident = sparseTexelsResidentARB(sparseImageLoadARB(a, i.xy, texel));
  resident = resident != sparseTexelsResidentARB(sparseImageLoadARB(u, i.zw, wide));
  color = texel.xxzz + float(resident) + vec2(unpack32(wide.x)).xyxy;
}
