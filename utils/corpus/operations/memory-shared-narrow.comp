#version 460
// Bytes and halves in LDS.
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_8bit_storage : require
#extension GL_EXT_shader_16bit_storage : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Out { uvec4 dst[]; };
shared u8vec3 bytes[64];
shared u16vec3 halves[64];
shared uint8_t single[64];
void main() {
  uint i = gl_LocalInvocationIndex;
  bytes[i] = u8vec3(dst[i].xyz);
  halves[i] = u16vec3(dst[i].yzw);
  single[i] = uint8_t(i * 3);
  barrier();
  dst[i] = uvec4(uvec3(bytes[i ^ 5]) + uvec3(halves[i ^ 9]), single[7] + single[63 - i]);
}
