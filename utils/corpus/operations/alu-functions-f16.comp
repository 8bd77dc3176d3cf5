#version 460
// Reciprocals, roots and other functions of float16_t.
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly restrict buffer Sources { float16_t sources[]; };
layout(binding = 1) writeonly restrict buffer Results { float16_t results[]; };

void compute(uint at, float16_t a, float16_t b, float16_t c) {
  results[at++] = float16_t(float16_t(1) / a);
  results[at++] = float16_t(b / c);
  results[at++] = float16_t(sqrt(abs(a)));
  results[at++] = float16_t(inversesqrt(abs(b)));
  results[at++] = float16_t(exp2(a));
  results[at++] = float16_t(log2(abs(c)));
  results[at++] = float16_t(sin(a));
  results[at++] = float16_t(cos(b));
  results[at++] = float16_t(pow(abs(a), c));
  results[at++] = float16_t(atan(b));
}

void main() {
  uint i = gl_LocalInvocationIndex;
  compute(64 * i, sources[i], sources[i + 64], sources[i + 128]);
  compute(64 * i + 32, sources[0], sources[4], sources[8]);
}
