// 32-bit atomics, with and without their results.
#version 460
layout(binding = 0, r32ui) uniform uimage2D u;
layout(binding = 1, r32i) uniform iimage3D s;
layout(location = 0) in vec4 p;
layout(location = 1) flat in ivec4 i;
layout(location = 0) out vec4 color;
void main() {
  uint v = uint(i.w);
  color.x = float(imageAtomicAdd(u, i.xy, v) + imageAtomicMin(u, i.yx, v) + imageAtomicAnd(u, i.xz, v));
  color.y = float(imageAtomicExchange(u, i.zy, v) + imageAtomicCompSwap(u, i.zx, v, 5u));
  color.zw = vec2(imageAtomicMax(s, i.xyz, i.w), imageAtomicMin(s, i.zyx, 3));
  imageAtomicOr(u, i.xw, v);
  imageAtomicXor(u, i.yw, v);
  imageAtomicMax(u, i.zw, v);
  imageAtomicCompSwap(s, i.yzw, 1, i.x);
}
