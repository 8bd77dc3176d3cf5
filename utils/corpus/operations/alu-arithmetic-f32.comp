#version 460
// Arithmetic and comparisons of float32_t, divergent and uniform.
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly restrict buffer Sources { float32_t sources[]; };
layout(binding = 1) writeonly restrict buffer Results { float32_t results[]; };

void compute(uint at, float32_t a, float32_t b, float32_t c) {
  results[at++] = float32_t(a + b);
  results[at++] = float32_t(a - c);
  results[at++] = float32_t(a * b);
  results[at++] = float32_t(fma(a, -b, abs(c)));
  results[at++] = float32_t(-a);
  results[at++] = float32_t(abs(b));
  results[at++] = float32_t(min(a, b));
  results[at++] = float32_t(max(-a, c));
  results[at++] = float32_t(clamp(c, float32_t(0), float32_t(1)));
  results[at++] = float32_t(clamp(a * c, float32_t(0), float32_t(1)));
  results[at++] = float32_t(sign(a));
  results[at++] = float32_t(a < b ? c : b);
  results[at++] = float32_t(a >= c ? a : b);
  results[at++] = float32_t(a != b ? a : c);
  results[at++] = float32_t(isnan(a) ? b : c);
  results[at++] = float32_t(isinf(b) ? a : c);
  results[at++] = float32_t(step(a, b));
}

void main() {
  uint i = gl_LocalInvocationIndex;
  compute(64 * i, sources[i], sources[i + 64], sources[i + 128]);
  compute(64 * i + 32, sources[0], sources[4], sources[8]);
}
