#version 460
// Conversions from float32_t to every type.
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly restrict buffer Sources { float32_t sources[]; };
layout(binding = 1) writeonly restrict buffer Results { uint results[]; };

void compute(uint at, float32_t a, float32_t b, float32_t c) {
  results[at++] = uint(int8_t(a));
  results[at++] = uint(uint8_t(abs(b)));
  results[at++] = uint(int16_t(c));
  results[at++] = uint(uint16_t(abs(a)));
  results[at++] = uint(int(b));
  results[at++] = uint(uint(abs(c)));
  results[at++] = uint(int64_t(a) >> 3);
  results[at++] = uint(uint64_t(abs(b)) >> 3);
  results[at++] = uint(float16BitsToUint16(float16_t(a)));
  results[at++] = uint(floatBitsToUint(float(b)));
  results[at++] = uint(unpackDouble2x32(double(c)).y);
}

void main() {
  uint i = gl_LocalInvocationIndex;
  compute(64 * i, sources[i], sources[i + 64], sources[i + 128]);
  compute(64 * i + 32, sources[0], sources[4], sources[8]);
}
