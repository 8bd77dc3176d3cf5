#version 460
// Read-only pointers, whose uniform loads are scalar.
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_8bit_storage : require
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 64) in;
layout(buffer_reference, scalar, buffer_reference_align = 4) readonly restrict buffer In {
  uvec3 three; uint8_t bytes[9]; u16vec3 halves; uvec4 rows[70000]; uvec2 far;
};
layout(binding = 0) buffer Out { uvec4 dst[]; };
layout(push_constant) uniform Root { In p; uint k; };
void main() {
  dst[0] = uvec4(p.three, p.bytes[k & 7]);
  dst[1] = uvec4(p.halves, p.bytes[3]);
  dst[2] = p.rows[k & 63] + p.far.xyxy;
}
