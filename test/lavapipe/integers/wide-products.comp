// Products of 64 bits whose factors have only 32, and shifts across the halves.
// IN a @0 i32[64][2] = any
// IN b @1 u64[64] = any
// OUT r @2 u64[64][13]
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { ivec2 a[]; };
layout(binding = 1) readonly buffer Bs { uint64_t b[]; };
layout(binding = 2) writeonly buffer Rs { uint64_t r[][13]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  int x = a[i].x, y = a[i].y;
  uint64_t u = uint(x), v = uint(y), w = b[i];
  r[i] = uint64_t[](u * v, int64_t(x) * int64_t(y), u * v + w, (u * v) >> 32, w * u, w << 32, w >> 32, w >> 40,
      int64_t(w) >> 32, u << 32 | v, w & 0xffffffffUL, w * 0x100000001UL, w + 0xffffffffUL);
}
