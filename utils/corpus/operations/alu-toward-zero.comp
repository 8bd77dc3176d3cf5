#version 460
// Conversions to f16 that round towards zero, and quantisation, which does not.
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_spirv_intrinsics : require
spirv_execution_mode(extensions = ["SPV_KHR_float_controls"], capabilities = [4468], 4463, 16);
layout(local_size_x = 64) in;
layout(binding = 0) readonly restrict buffer Sources { float sources[]; };
layout(binding = 1) writeonly restrict buffer Results { f16vec2 results[]; };

spirv_instruction(id = 116) float quantize(float value);

void compute(uint at, float a, float b, float c) {
  results[at++] = f16vec2(float16_t(a));
  results[at++] = f16vec2(f16vec2(b, c) * f16vec2(c, a));
  results[at++] = f16vec2(quantize(b));
}

void main() {
  uint i = gl_LocalInvocationIndex;
  compute(64 * i, sources[i], sources[i + 64], sources[i + 128]);
  compute(64 * i + 32, sources[0], sources[4], sources[8]);
}
