// Integers of every size become 16-bit floats, which hold them exactly.
// IN a @0 i32[64] = -2048..2048|-3..3
// IN b @1 i64[64] = -2048..2048
// OUT r @2 f16[64][10]
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { int a[]; };
layout(binding = 1) readonly buffer Bs { int64_t b[]; };
layout(binding = 2) writeonly buffer Rs { float16_t r[][10]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  int x = a[i];
  r[i] = float16_t[](float16_t(int8_t(x)), float16_t(uint8_t(x)), float16_t(int16_t(x)), float16_t(uint16_t(abs(x))),
      float16_t(x), float16_t(uint(abs(x))), float16_t(b[i]), float16_t(uint64_t(abs(b[i]))), float16_t(x > 0),
      float16_t(uint(x) >> 8 & 255u));
}
