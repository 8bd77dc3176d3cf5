// frexp and ldexp take 16-bit floats apart and scale them.
// IN a @0 f16[64][2] = random|edges
// IN power @1 i32[64][2] = -4..4
// OUT r @2 f16[64][4][2]
// OUT exponent @3 i32[64][2]
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { f16vec2 a[]; };
layout(binding = 1) readonly buffer Power { ivec2 power[]; };
layout(binding = 2) writeonly buffer Rs { f16vec2 r[][4]; };
layout(binding = 3) writeonly buffer Exponent { ivec2 exponent[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  ivec2 e;
  f16vec2 significand = frexp(a[i], e);
  r[i] = f16vec2[](significand, ldexp(a[i], power[i]), ldexp(significand, e), ldexp(a[i], ivec2(3, -2)));
  exponent[i] = e;
}
