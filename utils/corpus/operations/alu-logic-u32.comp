#version 460
// Logic and shifts of uint32_t, divergent and uniform.
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly restrict buffer Sources { uint32_t sources[]; };
layout(binding = 1) writeonly restrict buffer Results { uint32_t results[]; };

void compute(uint at, uint32_t a, uint32_t b, uint32_t c) {
  results[at++] = uint32_t(a & b);
  results[at++] = uint32_t(a | c);
  results[at++] = uint32_t(b ^ c);
  results[at++] = uint32_t(~a);
  results[at++] = uint32_t(a & ~c);
  results[at++] = uint32_t((a & b) | (c & ~b));
  results[at++] = uint32_t(a << b);
  results[at++] = uint32_t(a >> c);
  results[at++] = uint32_t(int32_t(a) >> b);
  results[at++] = uint32_t(b << 3);
  results[at++] = uint32_t(c >> 5);
  results[at++] = uint32_t(int32_t(c) >> 2);
  results[at++] = uint32_t((a & uint32_t(4)) != uint32_t(0) ? b : c);
  results[at++] = uint32_t((a >> b & uint32_t(1)) == uint32_t(0) ? b : c);
}

void main() {
  uint i = gl_LocalInvocationIndex;
  compute(64 * i, sources[i], sources[i + 64], sources[i + 128]);
  compute(64 * i + 32, sources[0], sources[4], sources[8]);
}
