#version 460
// Logic on uniform and divergent booleans, and their conversions.
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly restrict buffer Sources { int sources[]; };
layout(binding = 1) writeonly restrict buffer Results { int results[]; };

void compute(uint at, int a, int b, int c) {
  bool p = a < b, q = b != c, r = sources[1] > 3;
  results[at++] = int(p && q);
  results[at++] = int(p || !r);
  results[at++] = int(p != q);
  results[at++] = int(q == r);
  results[at++] = int((p ? q : r) ? a : b);
  results[at++] = int((r ? p : !q) ? b : c);
  results[at++] = int(!(p && r));
  results[at++] = int(floatBitsToInt(float(q)));
  results[at++] = int(float16BitsToInt16(float16_t(p)));
  results[at++] = int(unpackDouble2x32(double(r)).y);
  if (!r && q) results[at] = a;
}

void main() {
  uint i = gl_LocalInvocationIndex;
  compute(64 * i, sources[i], sources[i + 64], sources[i + 128]);
  compute(64 * i + 32, sources[0], sources[4], sources[8]);
}
