#version 460
// Reciprocals, roots and other functions of float32_t.
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly restrict buffer Sources { float32_t sources[]; };
layout(binding = 1) writeonly restrict buffer Results { float32_t results[]; };

void compute(uint at, float32_t a, float32_t b, float32_t c) {
  results[at++] = float32_t(float32_t(1) / a);
  results[at++] = float32_t(b / c);
  results[at++] = float32_t(sqrt(abs(a)));
  results[at++] = float32_t(inversesqrt(abs(b)));
  results[at++] = float32_t(exp2(a));
  results[at++] = float32_t(log2(abs(c)));
  results[at++] = float32_t(sin(a));
  results[at++] = float32_t(cos(b));
  results[at++] = float32_t(pow(abs(a), c));
  results[at++] = float32_t(atan(b));
}

void main() {
  uint i = gl_LocalInvocationIndex;
  compute(64 * i, sources[i], sources[i + 64], sources[i + 128]);
  compute(64 * i + 32, sources[0], sources[4], sources[8]);
}
