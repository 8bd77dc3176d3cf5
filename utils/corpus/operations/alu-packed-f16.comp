#version 460
// Packed float math, with swizzles and constants.
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly restrict buffer Sources { f16vec2 sources[]; };
layout(binding = 1) writeonly restrict buffer Results { f16vec2 results[]; };

void compute(uint at, f16vec2 a, f16vec2 b, f16vec2 c) {
  results[at++] = f16vec2(a + b);
  results[at++] = f16vec2(a.yx - c);
  results[at++] = f16vec2(a.xx * b.yy);
  results[at++] = f16vec2(fma(a, -b, c.yx));
  results[at++] = f16vec2(-a.yx);
  results[at++] = f16vec2(abs(b));
  results[at++] = f16vec2(min(a, c));
  results[at++] = f16vec2(max(b, f16vec2(0.5, 3)));
  results[at++] = f16vec2(clamp(a + c, 0.0hf, 1.0hf));
  results[at++] = f16vec2(a * 2.0hf);
  results[at++] = f16vec2(f16vec2(a.x, b.y) * c);
}

void main() {
  uint i = gl_LocalInvocationIndex;
  compute(64 * i, sources[i], sources[i + 64], sources[i + 128]);
  compute(64 * i + 32, sources[0], sources[4], sources[8]);
}
