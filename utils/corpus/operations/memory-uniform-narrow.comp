#version 460
// Scalar loads of bytes and halves, at known and at unknown places in their dwords.
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_8bit_storage : require
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_scalar_block_layout : require
layout(local_size_x = 64) in;
layout(binding = 0, scalar) uniform In { uint8_t bytes[61]; u8vec3 triple; uint16_t halves[31]; u16vec3 wide[8]; };
layout(binding = 1) buffer Out { uvec4 dst[]; };
layout(push_constant) uniform Root { uint k; };
void main() {
  dst[0] = uvec4(bytes[k & 31], bytes[7], halves[k & 15], halves[3]);
  dst[1] = uvec4(triple, 0);
  dst[2] = uvec4(wide[k & 7], 1);
}
