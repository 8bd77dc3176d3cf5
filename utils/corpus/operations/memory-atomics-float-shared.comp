#version 460
// Float atomics on LDS.
#extension GL_EXT_shader_atomic_float : require
#extension GL_EXT_shader_atomic_float2 : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { float f[64]; double d[64]; };
shared float sf[64];
shared double sd[64];
void main() {
  uint i = gl_LocalInvocationIndex;
  sf[i] = f[i];
  sd[i] = d[i];
  barrier();
  float x = atomicMin(sf[i], 0.5) + atomicExchange(sf[i], float(i));
  atomicMax(sf[i], x);
  double y = atomicMax(sd[i], 0.25);
  atomicMin(sd[i], y);
  barrier();
  f[i] = sf[i ^ 1];
  d[i] = sd[i ^ 1];
}
