#version 460
// Rounding and parts of float64_t.
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly restrict buffer Sources { float64_t sources[]; };
layout(binding = 1) writeonly restrict buffer Results { float64_t results[]; };

void compute(uint at, float64_t a, float64_t b, float64_t c) {
  results[at++] = float64_t(trunc(a));
  results[at++] = float64_t(floor(b));
  results[at++] = float64_t(ceil(c));
  results[at++] = float64_t(roundEven(a));
  results[at++] = float64_t(fract(b));
  int exponent;
  results[at++] = float64_t(frexp(c, exponent));
  results[at++] = float64_t(exponent);
  results[at++] = float64_t(ldexp(a, int(b) & 7));
  // On gfx6, ACO takes the floor of a tiny negative quotient to be just above -1.
  results[at++] = float64_t(mod(abs(a), abs(b)));
}

void main() {
  uint i = gl_LocalInvocationIndex;
  compute(64 * i, sources[i], sources[i + 64], sources[i + 128]);
  compute(64 * i + 32, sources[0], sources[4], sources[8]);
}
