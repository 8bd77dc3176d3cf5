#version 460
// The cache policy of coherent, volatile and read-only buffers.
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_8bit_storage : require
layout(local_size_x = 64) in;
layout(binding = 0) coherent buffer A { uint a[]; };
layout(binding = 1) volatile buffer B { uint b[]; };
layout(binding = 2) readonly restrict buffer C { uint c[]; };
layout(binding = 3) coherent readonly buffer D { uint d[]; };
layout(binding = 4) writeonly buffer E { uint8_t e[]; };
void main() {
  uint i = gl_LocalInvocationIndex;
  a[i] = b[i] + c[i] + c[2] + d[3];
  b[i + 64] = a[i + 64] + b[200];
  e[i] = uint8_t(i);
}
