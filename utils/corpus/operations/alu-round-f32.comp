#version 460
// Rounding and parts of float32_t.
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly restrict buffer Sources { float32_t sources[]; };
layout(binding = 1) writeonly restrict buffer Results { float32_t results[]; };

void compute(uint at, float32_t a, float32_t b, float32_t c) {
  results[at++] = float32_t(trunc(a));
  results[at++] = float32_t(floor(b));
  results[at++] = float32_t(ceil(c));
  results[at++] = float32_t(roundEven(a));
  results[at++] = float32_t(fract(b));
  int exponent;
  results[at++] = float32_t(frexp(c, exponent));
  results[at++] = float32_t(exponent);
  results[at++] = float32_t(ldexp(a, int(b) & 7));
  results[at++] = float32_t(mod(a, b));
}

void main() {
  uint i = gl_LocalInvocationIndex;
  compute(64 * i, sources[i], sources[i + 64], sources[i + 128]);
  compute(64 * i + 32, sources[0], sources[4], sources[8]);
}
