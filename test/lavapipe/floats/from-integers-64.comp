// Integers of every size become 64-bit floats, which hold them exactly.
// IN a @0 i32[64] = -2048..2048|-3..3
// IN b @1 i64[64] = -2048..2048
// OUT r @2 f64[64][10]
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { int a[]; };
layout(binding = 1) readonly buffer Bs { int64_t b[]; };
layout(binding = 2) writeonly buffer Rs { double r[][10]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  int x = a[i];
  r[i] = double[](double(int8_t(x)), double(uint8_t(x)), double(int16_t(x)), double(uint16_t(abs(x))), double(x),
      double(uint(abs(x))), double(b[i]), double(uint64_t(abs(b[i]))), double(x > 0), double(uint(x) >> 8 & 255u));
}
