#version 460
// Packs to and from halves and normalised integers.
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly restrict buffer Sources { float sources[]; };
layout(binding = 1) writeonly restrict buffer Results { uint results[]; };

void compute(uint at, float a, float b, float c) {
  results[at++] = uint(packHalf2x16(vec2(a, b)));
  results[at++] = uint(packUnorm2x16(vec2(a, c)));
  results[at++] = uint(packSnorm2x16(vec2(b, c)));
  results[at++] = uint(packUnorm4x8(vec4(a, b, c, 1)));
  results[at++] = uint(packSnorm4x8(vec4(c, b, a, 0)));
  uint bits = floatBitsToUint(a);
  results[at++] = uint(floatBitsToUint(unpackHalf2x16(bits).x * unpackHalf2x16(bits).y));
  results[at++] = uint(floatBitsToUint(unpackUnorm4x8(bits).z));
  results[at++] = uint(floatBitsToUint(unpackSnorm2x16(bits).y));
  results[at++] = uint(pack32(unpack8(bits).wxzy));
  results[at++] = uint(pack32(unpack16(bits).yx));
}

void main() {
  uint i = gl_LocalInvocationIndex;
  compute(64 * i, sources[i], sources[i + 64], sources[i + 128]);
  compute(64 * i + 32, sources[0], sources[4], sources[8]);
}
