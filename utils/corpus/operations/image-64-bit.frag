// Images of 64-bit integers.
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_image_int64 : require
layout(binding = 0, r64ui) uniform u64image2D u;
layout(binding = 1, r64i) uniform i64imageBuffer b;
layout(location = 0) in vec4 p;
layout(location = 1) flat in ivec4 i;
layout(location = 0) out vec4 color;
void main() {
  uint64_t v = pack64(uvec2(i.zw));
  uint64_t sum = imageLoad(u, i.xy).x + imageAtomicAdd(u, i.yx, v) + imageAtomicCompSwap(u, i.xz, v, 5ul);
  sum += imageLoad(u, i.zy).w + uint64_t(imageLoad(b, i.x).x + imageAtomicMin(b, i.y, int64_t(v)));
  sum += uint64_t(imageAtomicCompSwap(b, i.z, 1l, int64_t(v)));
  imageStore(u, i.zw, u64vec4(v));
  imageStore(b, i.w, i64vec4(v));
  color = vec2(unpack32(sum)).xyxy;
}
