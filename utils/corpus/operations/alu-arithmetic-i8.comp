#version 460
// Arithmetic and order of int8_t, divergent and uniform.
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly restrict buffer Sources { int8_t sources[]; };
layout(binding = 1) writeonly restrict buffer Results { int8_t results[]; };

void compute(uint at, int8_t a, int8_t b, int8_t c) {
  results[at++] = int8_t(a + b);
  results[at++] = int8_t(a - c);
  results[at++] = int8_t(-b);
  results[at++] = int8_t(a * b);
  results[at++] = int8_t(a * b + c);
  results[at++] = int8_t(c * int8_t(9));
  results[at++] = int8_t(abs(a));
  results[at++] = int8_t(sign(b));
  results[at++] = int8_t(min(a, b));
  results[at++] = int8_t(max(a, c));
  results[at++] = int8_t(min(uint8_t(a), uint8_t(c)));
  results[at++] = int8_t(max(uint8_t(b), uint8_t(c)));
  results[at++] = int8_t(clamp(a, int8_t(-3), int8_t(40)));
  results[at++] = int8_t(a < b ? c : b);
  results[at++] = int8_t(uint8_t(a) >= uint8_t(c) ? a : b);
  results[at++] = int8_t(a == c ? b : a);
  results[at++] = int8_t(c / int8_t(7));
}

void main() {
  uint i = gl_LocalInvocationIndex;
  compute(64 * i, sources[i], sources[i + 64], sources[i + 128]);
  compute(64 * i + 32, sources[0], sources[4], sources[8]);
}
