#version 460
// Rounding and signs of doubles where signed zeros, infinities and NaN are preserved.
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_spirv_intrinsics : require
spirv_execution_mode(extensions = ["SPV_KHR_float_controls"], capabilities = [4466], 4461, 64);
layout(local_size_x = 64) in;
layout(binding = 0) readonly restrict buffer Sources { double sources[]; };
layout(binding = 1) writeonly restrict buffer Results { double results[]; };

void compute(uint at, double a, double b, double c) {
  results[at++] = double(trunc(a));
  results[at++] = double(floor(b));
  results[at++] = double(sign(c));
  results[at++] = double(a - b);
  results[at++] = double(min(a, -c));
}

void main() {
  uint i = gl_LocalInvocationIndex;
  compute(64 * i, sources[i], sources[i + 64], sources[i + 128]);
  compute(64 * i + 32, sources[0], sources[4], sources[8]);
}
