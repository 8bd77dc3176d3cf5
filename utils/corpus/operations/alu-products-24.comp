#version 460
// Factors that are known to fit 24 or 16 bits.
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly restrict buffer Sources { uint sources[]; };
layout(binding = 1) writeonly restrict buffer Results { uint results[]; };

void compute(uint at, uint a, uint b, uint c) {
  results[at++] = uint((a & 0xffff) * (b & 0xfff));
  results[at++] = uint((a >> 8) * 100 + c);
  results[at++] = uint((b >> 16) * (c >> 16) + a);
  results[at++] = uint(int(a & 0xfff) * -24);
  results[at++] = uint(gl_LocalInvocationIndex * 12 + b);
  results[at++] = uint(gl_LocalInvocationIndex * 16 + c);
  results[at++] = uint(c - gl_LocalInvocationIndex * 4);
}

void main() {
  uint i = gl_LocalInvocationIndex;
  compute(64 * i, sources[i], sources[i + 64], sources[i + 128]);
  compute(64 * i + 32, sources[0], sources[4], sources[8]);
}
