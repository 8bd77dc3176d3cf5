// Functions of halves, each within its own bound.
// IN a @0 f16[64][2] = -3.0..3.0, 2.5..100.0
// OUT wave @1 f16[64][2] abs=0.0078
// OUT exponential @2 f16[64][2] ulps=7
// OUT logarithm @3 f16[64][2] ulps=3
// OUT angle @4 f16[64][2] ulps=5
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { f16vec2 a[]; };
layout(binding = 1) writeonly buffer Wave { float16_t wave[][2]; };
layout(binding = 2) writeonly buffer Exponential { float16_t exponential[][2]; };
layout(binding = 3) writeonly buffer Logarithm { float16_t logarithm[][2]; };
layout(binding = 4) writeonly buffer Angle { float16_t angle[][2]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  float16_t x = a[i].x, y = a[i].y;
  wave[i] = float16_t[](sin(x), cos(x));
  exponential[i] = float16_t[](exp(x), exp2(x));
  logarithm[i] = float16_t[](log(y), log2(y));
  angle[i] = float16_t[](atan(x), atan(y, x));
}
