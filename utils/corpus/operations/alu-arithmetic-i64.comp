#version 460
// Arithmetic and order of int64_t, divergent and uniform.
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly restrict buffer Sources { int64_t sources[]; };
layout(binding = 1) writeonly restrict buffer Results { int64_t results[]; };

void compute(uint at, int64_t a, int64_t b, int64_t c) {
  results[at++] = int64_t(a + b);
  results[at++] = int64_t(a - c);
  results[at++] = int64_t(-b);
  results[at++] = int64_t(a * b);
  results[at++] = int64_t(a * b + c);
  results[at++] = int64_t(c * int64_t(9));
  results[at++] = int64_t(abs(a));
  results[at++] = int64_t(min(a, b));
  results[at++] = int64_t(max(a, c));
  results[at++] = int64_t(min(uint64_t(a), uint64_t(c)));
  results[at++] = int64_t(max(uint64_t(b), uint64_t(c)));
  results[at++] = int64_t(clamp(a, int64_t(-3), int64_t(40)));
  results[at++] = int64_t(a < b ? c : b);
  results[at++] = int64_t(uint64_t(a) >= uint64_t(c) ? a : b);
  results[at++] = int64_t(a == c ? b : a);
  results[at++] = int64_t(c / int64_t(7));
}

void main() {
  uint i = gl_LocalInvocationIndex;
  compute(64 * i, sources[i], sources[i + 64], sources[i + 128]);
  compute(64 * i + 32, sources[0], sources[4], sources[8]);
}
