// A modulus has the sign of its divisor. Vulkan leaves negative operands open and lavapipe differs, so formulas judge.
// IN a @0 i64[64] = any
// IN b @1 i64[64] = 2..127|-128..-2
// OUT r @2 i64[64][4][3]
// EXPECT r = ((a[i] + 2 ** (8 * 2**j - 1)) % 2 ** (8 * 2**j) - 2 ** (8 * 2**j - 1)) % [b[i], 6, -7][k]
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { int64_t a[]; };
layout(binding = 1) readonly buffer Bs { int64_t b[]; };
layout(binding = 2) writeonly buffer Rs { int64_t r[][4][3]; };

#define MODULI(T) int64_t[](T(a[i]) % T(b[i]), T(a[i]) % T(6), T(a[i]) % T(-7))

void main() {
  uint i = gl_GlobalInvocationID.x;
  r[i] = int64_t[][](MODULI(int8_t), MODULI(int16_t), MODULI(int), MODULI(int64_t));
}
