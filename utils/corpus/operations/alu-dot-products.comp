#version 460
// Dot products of packed bytes.
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_spirv_intrinsics : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly restrict buffer Sources { uint sources[]; };
layout(binding = 1) writeonly restrict buffer Results { uint results[]; };

spirv_instruction(extensions = ["SPV_KHR_integer_dot_product"], capabilities = [6018, 6019], id = 4450)
int signed_dot(uint a, uint b, spirv_literal int format);
spirv_instruction(extensions = ["SPV_KHR_integer_dot_product"], capabilities = [6018, 6019], id = 4451)
uint unsigned_dot(uint a, uint b, spirv_literal int format);
spirv_instruction(extensions = ["SPV_KHR_integer_dot_product"], capabilities = [6018, 6019], id = 4452)
int mixed_dot(uint a, uint b, spirv_literal int format);
spirv_instruction(extensions = ["SPV_KHR_integer_dot_product"], capabilities = [6018, 6019], id = 4453)
int signed_sum(uint a, uint b, int sum, spirv_literal int format);
spirv_instruction(extensions = ["SPV_KHR_integer_dot_product"], capabilities = [6018, 6019], id = 4454)
uint unsigned_sum(uint a, uint b, uint sum, spirv_literal int format);
spirv_instruction(extensions = ["SPV_KHR_integer_dot_product"], capabilities = [6018, 6019], id = 4455)
int mixed_sum(uint a, uint b, int sum, spirv_literal int format);

void compute(uint at, uint a, uint b, uint c) {
  results[at++] = uint(signed_dot(a, b, 0) + c);
  results[at++] = uint(unsigned_dot(a, c, 0) + b);
  results[at++] = uint(mixed_dot(b, c, 0));
  results[at++] = uint(signed_sum(a, b, int(c), 0));
  results[at++] = uint(unsigned_sum(a, b, c, 0));
  results[at++] = uint(mixed_sum(a, b, int(c), 0));
}

void main() {
  uint i = gl_LocalInvocationIndex;
  compute(64 * i, sources[i], sources[i + 64], sources[i + 128]);
  compute(64 * i + 32, sources[0], sources[4], sources[8]);
}
