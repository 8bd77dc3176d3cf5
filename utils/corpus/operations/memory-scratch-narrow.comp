#version 460
// Private arrays of bytes and halves.
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_8bit_storage : require
#extension GL_EXT_shader_16bit_storage : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint words[]; };
void main() {
  uint i = gl_LocalInvocationIndex;
  u8vec3 bytes[128];
  u16vec3 halves[64];
  for (uint k = 0; k < 128; k++) bytes[(k + i) & 127] = u8vec3(k, i, k + i);
  for (uint k = 0; k < 64; k++) halves[(k + i) & 63] = u16vec3(k * 300, i, k - i);
  uvec3 v = uvec3(bytes[words[i] & 127]) + uvec3(halves[words[i + 64] & 63]);
  words[i] = v.x + v.y * 3 + v.z * 5;
}
