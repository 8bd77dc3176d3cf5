#version 460
// Pointers with offsets that are large, negative, uniform or divergent.
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 64) in;
layout(buffer_reference, buffer_reference_align = 16) buffer Rows { uvec4 at[]; };
layout(push_constant) uniform Root { uint64_t address; uint k; };
void main() {
  uint i = gl_LocalInvocationIndex;
  uvec4 sum = Rows(address + 5000 * 16).at[0] + Rows(address - 64).at[0];
  sum += Rows(address + uint64_t(i * 16) + 0x1000000).at[0] + Rows(address + uint64_t((k & 255) * 16) + 4080).at[1];
  Rows(address + uint64_t(i * 32) + 4080).at[0] = sum;
  Rows(address + uint64_t(i * 32) + 4080).at[1] = sum + 1;
}
