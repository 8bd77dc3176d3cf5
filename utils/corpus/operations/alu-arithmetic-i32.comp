#version 460
// Arithmetic and order of int32_t, divergent and uniform.
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly restrict buffer Sources { int32_t sources[]; };
layout(binding = 1) writeonly restrict buffer Results { int32_t results[]; };

void compute(uint at, int32_t a, int32_t b, int32_t c) {
  results[at++] = int32_t(a + b);
  results[at++] = int32_t(a - c);
  results[at++] = int32_t(-b);
  results[at++] = int32_t(a * b);
  results[at++] = int32_t(a * b + c);
  results[at++] = int32_t(c * int32_t(9));
  results[at++] = int32_t(abs(a));
  results[at++] = int32_t(sign(b));
  results[at++] = int32_t(min(a, b));
  results[at++] = int32_t(max(a, c));
  results[at++] = int32_t(min(uint32_t(a), uint32_t(c)));
  results[at++] = int32_t(max(uint32_t(b), uint32_t(c)));
  results[at++] = int32_t(clamp(a, int32_t(-3), int32_t(40)));
  results[at++] = int32_t(a < b ? c : b);
  results[at++] = int32_t(uint32_t(a) >= uint32_t(c) ? a : b);
  results[at++] = int32_t(a == c ? b : a);
  results[at++] = int32_t(c / int32_t(7));
}

void main() {
  uint i = gl_LocalInvocationIndex;
  compute(64 * i, sources[i], sources[i + 64], sources[i + 128]);
  compute(64 * i + 32, sources[0], sources[4], sources[8]);
}
