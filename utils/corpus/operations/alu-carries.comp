#version 460
// Carries, saturation and the upper halves of products.
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly restrict buffer Sources { uint sources[]; };
layout(binding = 1) writeonly restrict buffer Results { uint results[]; };

void compute(uint at, uint a, uint b, uint c) {
  uint carry, low;
  results[at++] = uint(uaddCarry(a, b, carry));
  results[at++] = uint(carry);
  results[at++] = uint(usubBorrow(a, c, carry));
  results[at++] = uint(carry);
  umulExtended(a, b, carry, low);
  results[at++] = uint(carry ^ low);
  int signed_high, signed_low;
  imulExtended(int(a), int(c), signed_high, signed_low);
  results[at++] = uint(signed_high ^ signed_low);
  results[at++] = uint(a + b < a ? ~0u : a + b);
  results[at++] = uint(max(a, c) - c);
  results[at++] = uint(a / b);
  results[at++] = uint(a % 10);
}

void main() {
  uint i = gl_LocalInvocationIndex;
  compute(64 * i, sources[i], sources[i + 64], sources[i + 128]);
  compute(64 * i + 32, sources[0], sources[4], sources[8]);
}
