#version 460
// Minimum, maximum and signs of f32 where denormals must be flushed.
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_spirv_intrinsics : require
spirv_execution_mode(extensions = ["SPV_KHR_float_controls"], capabilities = [4465], 4460, 32);
layout(local_size_x = 64) in;
layout(binding = 0) readonly restrict buffer Sources { float sources[]; };
layout(binding = 1) writeonly restrict buffer Results { float results[]; };

void compute(uint at, float a, float b, float c) {
  results[at++] = float(min(a, b));
  results[at++] = float(max(a, c));
  results[at++] = float(clamp(b, 0, 1));
  results[at++] = float(-a);
  results[at++] = float(abs(c));
}

void main() {
  uint i = gl_LocalInvocationIndex;
  compute(64 * i, sources[i], sources[i + 64], sources[i + 128]);
  compute(64 * i + 32, sources[0], sources[4], sources[8]);
}
