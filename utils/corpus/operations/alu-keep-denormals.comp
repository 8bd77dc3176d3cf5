#version 460
// Functions of f32 where denormals are preserved.
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_spirv_intrinsics : require
spirv_execution_mode(extensions = ["SPV_KHR_float_controls"], capabilities = [4464], 4459, 32);
layout(local_size_x = 64) in;
layout(binding = 0) readonly restrict buffer Sources { float sources[]; };
layout(binding = 1) writeonly restrict buffer Results { float results[]; };

void compute(uint at, float a, float b, float c) {
  results[at++] = float(1 / a);
  results[at++] = float(sqrt(abs(b)));
  results[at++] = float(inversesqrt(abs(c)));
  results[at++] = float(log2(abs(a)));
  results[at++] = float(a * b + c);
  results[at++] = float(-a);
}

void main() {
  uint i = gl_LocalInvocationIndex;
  compute(64 * i, sources[i], sources[i + 64], sources[i + 128]);
  compute(64 * i + 32, sources[0], sources[4], sources[8]);
}
