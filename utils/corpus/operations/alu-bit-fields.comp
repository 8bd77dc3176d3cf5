#version 460
// Bit fields, counts and searches.
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly restrict buffer Sources { uint sources[]; };
layout(binding = 1) writeonly restrict buffer Results { uint results[]; };

void compute(uint at, uint a, uint b, uint c) {
  results[at++] = uint(bitfieldExtract(a, int(b & 15), int(c & 15)));
  results[at++] = uint(bitfieldExtract(int(a), int(b & 15), int(c & 15)));
  results[at++] = uint(bitfieldExtract(a, 5, 9));
  results[at++] = uint(bitfieldExtract(int(b), 3, 7));
  results[at++] = uint(bitfieldExtract(int(c), int(a & 15), 7));
  results[at++] = uint(bitfieldInsert(a, b, int(c & 15), 6));
  results[at++] = uint(bitfieldInsert(a, b, 8, 8));
  results[at++] = uint(bitfieldReverse(a));
  results[at++] = uint(bitCount(b));
  results[at++] = uint(findLSB(c));
  results[at++] = uint(findMSB(a));
  results[at++] = uint(findMSB(int(b)));
  results[at++] = uint(a >> 7 | a << 25);
  results[at++] = uint((b & 0xff) << 16);
}

void main() {
  uint i = gl_LocalInvocationIndex;
  compute(64 * i, sources[i], sources[i + 64], sources[i + 128]);
  compute(64 * i + 32, sources[0], sources[4], sources[8]);
}
