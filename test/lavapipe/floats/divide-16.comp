// Quotients and roots of 16-bit floats.
// IN a @0 f16[64][2] = 0.1..50.0, 0.1..50.0|-50.0..-0.1
// OUT quotient @1 f16[64][4] ulps=2.5
// OUT root @2 f16[64][2] ulps=2
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { f16vec2 a[]; };
layout(binding = 1) writeonly buffer Quotient { float16_t quotient[][4]; };
layout(binding = 2) writeonly buffer Root { float16_t root[][2]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  float16_t x = a[i].x, y = a[i].y;
  quotient[i] = float16_t[](x / y, 1.0hf / y, y / 3.0hf, y / 4.0hf);
  root[i] = float16_t[](sqrt(x), inversesqrt(x));
}
