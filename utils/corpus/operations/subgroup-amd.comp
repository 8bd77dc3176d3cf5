#version 460
// The swizzles, lane writes and bit counts of AMD_shader_ballot.
#extension GL_AMD_shader_ballot : require
#extension GL_ARB_gpu_shader_int64 : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint data[]; };
layout(push_constant) uniform Constants { uint k; };

void main() {
  uint i = gl_LocalInvocationIndex;
  uint x = data[i];
  data[i + 64] = uint(swizzleInvocationsAMD(x, uvec4(3, 3, 0, 1)));
  data[i + 128] = uint(swizzleInvocationsMaskedAMD(x, uvec3(0x1c, 1, 2)));
  data[i + 192] = uint(swizzleInvocationsMaskedAMD(x, uvec3(0x10, 5, 0)));
  data[i + 256] = uint(swizzleInvocationsMaskedAMD(x, uvec3(0x1f, 0, 24)));
  data[i + 320] = uint(swizzleInvocationsMaskedAMD(x, uvec3(0x03, 8, 0)));
  data[i + 384] = uint(writeInvocationAMD(x, k, 3u));
  data[i + 448] = uint(writeInvocationAMD(x, k, k & 31u));
  data[i + 512] = uint(mbcntAMD(uint64_t(k) * 77u));
}
