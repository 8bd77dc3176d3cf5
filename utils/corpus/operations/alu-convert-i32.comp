#version 460
// Conversions from int32_t and uint32_t to every type.
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly restrict buffer Sources { int32_t sources[]; };
layout(binding = 1) writeonly restrict buffer Results { uint results[]; };

void compute(uint at, int32_t a, int32_t b, int32_t c) {
  results[at++] = uint(int8_t(a));
  results[at++] = uint(uint8_t(b));
  results[at++] = uint(int16_t(a));
  results[at++] = uint(uint16_t(c));
  results[at++] = uint(uint(uint32_t(b)));
  results[at++] = uint(int(c));
  results[at++] = uint(int(int64_t(a) >> 32));
  results[at++] = uint(floatBitsToUint(float(a)));
  results[at++] = uint(floatBitsToUint(float(uint32_t(b))));
  results[at++] = uint(float16BitsToUint16(float16_t(c)));
  results[at++] = uint(float16BitsToUint16(float16_t(uint32_t(a))));
  results[at++] = uint(unpackDouble2x32(double(b)).y);
  results[at++] = uint(unpackDouble2x32(double(uint32_t(c))).y);
}

void main() {
  uint i = gl_LocalInvocationIndex;
  compute(64 * i, sources[i], sources[i + 64], sources[i + 128]);
  compute(64 * i + 32, sources[0], sources[4], sources[8]);
}
