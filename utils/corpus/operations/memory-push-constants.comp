#version 460
// Push constants that are too many for SGPRs, indexed, and narrow.
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_8bit_storage : require
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_scalar_block_layout : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Out { uvec4 dst[]; };
layout(push_constant, scalar) uniform Root { uint k; uvec3 rows[6]; uint8_t bytes[7]; u16vec3 halves[3]; uint last; };
void main() {
  dst[0] = uvec4(rows[k % 6], bytes[k % 7]);
  dst[1] = uvec4(halves[k % 3], bytes[2] + last);
}
