#version 460
// Packed integer math, with swizzles and constants.
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly restrict buffer Sources { i16vec2 sources[]; };
layout(binding = 1) writeonly restrict buffer Results { i16vec2 results[]; };

void compute(uint at, i16vec2 a, i16vec2 b, i16vec2 c) {
  results[at++] = i16vec2(a + b);
  results[at++] = i16vec2(a.yx - c);
  results[at++] = i16vec2(a * b.yy);
  results[at++] = i16vec2(a * b + c);
  results[at++] = i16vec2(-a);
  results[at++] = i16vec2(abs(b));
  results[at++] = i16vec2(min(a, c));
  results[at++] = i16vec2(max(b, i16vec2(-5, 300)));
  results[at++] = i16vec2(min(u16vec2(a), u16vec2(b)));
  results[at++] = i16vec2(a << 3);
  results[at++] = i16vec2(b >> c);
  results[at++] = i16vec2(a & c);
}

void main() {
  uint i = gl_LocalInvocationIndex;
  compute(64 * i, sources[i], sources[i + 64], sources[i + 128]);
  compute(64 * i + 32, sources[0], sources[4], sources[8]);
}
