#version 460
// Arithmetic and order of int16_t, divergent and uniform.
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly restrict buffer Sources { int16_t sources[]; };
layout(binding = 1) writeonly restrict buffer Results { int16_t results[]; };

void compute(uint at, int16_t a, int16_t b, int16_t c) {
  results[at++] = int16_t(a + b);
  results[at++] = int16_t(a - c);
  results[at++] = int16_t(-b);
  results[at++] = int16_t(a * b);
  results[at++] = int16_t(a * b + c);
  results[at++] = int16_t(c * int16_t(9));
  results[at++] = int16_t(abs(a));
  results[at++] = int16_t(sign(b));
  results[at++] = int16_t(min(a, b));
  results[at++] = int16_t(max(a, c));
  results[at++] = int16_t(min(uint16_t(a), uint16_t(c)));
  results[at++] = int16_t(max(uint16_t(b), uint16_t(c)));
  results[at++] = int16_t(clamp(a, int16_t(-3), int16_t(40)));
  results[at++] = int16_t(a < b ? c : b);
  results[at++] = int16_t(uint16_t(a) >= uint16_t(c) ? a : b);
  results[at++] = int16_t(a == c ? b : a);
  results[at++] = int16_t(c / int16_t(7));
}

void main() {
  uint i = gl_LocalInvocationIndex;
  compute(64 * i, sources[i], sources[i + 64], sources[i + 128]);
  compute(64 * i + 32, sources[0], sources[4], sources[8]);
}
