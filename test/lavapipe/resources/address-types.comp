// Narrow and wide accesses through an address that is held in two words.
// INOUT records u8[16][32] = random
// PUSH u64 = address(records)
#version 460
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_scalar_block_layout : require
layout(local_size_x = 16) in;

struct Record { uint8_t tag; i8vec3 delta; u16vec2 size; uint64_t key; uvec3 triple; uint spare; };
layout(buffer_reference, scalar, buffer_reference_align = 8) buffer Records { Record at[]; };
layout(push_constant) uniform Push { uvec2 address; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  Records records = Records(address);
  Record record = records.at[i];
  records.at[i].delta.yz = record.delta.xy;
  records.at[i].size += u16vec2(record.tag, record.delta.z);
  records.at[i].key ^= record.triple.y;
  records.at[i].triple = record.triple.zxy;
}
