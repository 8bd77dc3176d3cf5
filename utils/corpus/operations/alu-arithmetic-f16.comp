#version 460
// Arithmetic and comparisons of float16_t, divergent and uniform.
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly restrict buffer Sources { float16_t sources[]; };
layout(binding = 1) writeonly restrict buffer Results { float16_t results[]; };

void compute(uint at, float16_t a, float16_t b, float16_t c) {
  results[at++] = float16_t(a + b);
  results[at++] = float16_t(a - c);
  results[at++] = float16_t(a * b);
  results[at++] = float16_t(fma(a, -b, abs(c)));
  results[at++] = float16_t(-a);
  results[at++] = float16_t(abs(b));
  results[at++] = float16_t(min(a, b));
  results[at++] = float16_t(max(-a, c));
  results[at++] = float16_t(clamp(c, float16_t(0), float16_t(1)));
  results[at++] = float16_t(clamp(a * c, float16_t(0), float16_t(1)));
  results[at++] = float16_t(sign(a));
  results[at++] = float16_t(a < b ? c : b);
  results[at++] = float16_t(a >= c ? a : b);
  results[at++] = float16_t(a != b ? a : c);
  results[at++] = float16_t(isnan(a) ? b : c);
  results[at++] = float16_t(isinf(b) ? a : c);
  results[at++] = float16_t(step(a, b));
}

void main() {
  uint i = gl_LocalInvocationIndex;
  compute(64 * i, sources[i], sources[i + 64], sources[i + 128]);
  compute(64 * i + 32, sources[0], sources[4], sources[8]);
}
