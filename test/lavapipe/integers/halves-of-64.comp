// Long shifts and plain masks touch only one half of a 64-bit value.
// IN a @0 u64[64] = any
// OUT r @1 u64[64][8]
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uint64_t a[]; };
layout(binding = 1) writeonly buffer Rs { uint64_t r[][8]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint64_t x = a[i];
  r[i] = uint64_t[](x << 32, x << 45, x >> 63, int64_t(x) >> 33, x & 0xf0f0ul, x | 0xffffffff00001234ul,
      x ^ uint64_t(i),
      x << 32 | x >> 32);
}
