#version 460
// Arithmetic and comparisons of float64_t, divergent and uniform.
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly restrict buffer Sources { float64_t sources[]; };
layout(binding = 1) writeonly restrict buffer Results { float64_t results[]; };

void compute(uint at, float64_t a, float64_t b, float64_t c) {
  results[at++] = float64_t(a + b);
  results[at++] = float64_t(a - c);
  results[at++] = float64_t(a * b);
  results[at++] = float64_t(fma(a, -b, abs(c)));
  results[at++] = float64_t(-a);
  results[at++] = float64_t(abs(b));
  results[at++] = float64_t(min(a, b));
  results[at++] = float64_t(max(-a, c));
  results[at++] = float64_t(clamp(c, float64_t(0), float64_t(1)));
  results[at++] = float64_t(clamp(a * c, float64_t(0), float64_t(1)));
  results[at++] = float64_t(sign(a));
  results[at++] = float64_t(a < b ? c : b);
  results[at++] = float64_t(a >= c ? a : b);
  results[at++] = float64_t(a != b ? a : c);
  results[at++] = float64_t(isnan(a) ? b : c);
  results[at++] = float64_t(isinf(b) ? a : c);
  results[at++] = float64_t(step(a, b));
}

void main() {
  uint i = gl_LocalInvocationIndex;
  compute(64 * i, sources[i], sources[i + 64], sources[i + 128]);
  compute(64 * i + 32, sources[0], sources[4], sources[8]);
}
