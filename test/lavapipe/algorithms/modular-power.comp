// Powers modulo a 32-bit number, with 64-bit products and remainders.
// IN a @0 u32[16][4] = random, 0..40, 2..4000000000, 0
// OUT r @1 u32[16]
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer As { uvec4 a[]; };
layout(binding = 1) writeonly buffer Rs { uint r[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint64_t base = a[i].x, power = 1, modulus = a[i].z;
  for (uint exponent = a[i].y; exponent != 0; exponent >>= 1) {
    if ((exponent & 1) != 0) power = power * base % modulus;
    base = base * base % modulus;
  }
  r[i] = uint(power);
}
