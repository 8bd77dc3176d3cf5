#version 460
// Packed float math on four components.
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly restrict buffer Sources { f16vec4 sources[]; };
layout(binding = 1) writeonly restrict buffer Results { f16vec4 results[]; };

void compute(uint at, f16vec4 a, f16vec4 b, f16vec4 c) {
  results[at++] = f16vec4(a + b);
  results[at++] = f16vec4(a.wzyx * c);
  results[at++] = f16vec4(fma(a.zwxy, b.xxzz, c));
  results[at++] = f16vec4(max(a.xzyw, b));
}

void main() {
  uint i = gl_LocalInvocationIndex;
  compute(64 * i, sources[i], sources[i + 64], sources[i + 128]);
  compute(64 * i + 32, sources[0], sources[4], sources[8]);
}
