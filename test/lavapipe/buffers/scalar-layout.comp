// The scalar layout packs vectors at the alignment of their components.
// IN from @0 u16[16][18] = random
// INOUT to @1 u16[16][18] = index
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_scalar_block_layout : require
layout(local_size_x = 16) in;

struct Packed { uvec3 position; u16vec3 normal; u8vec3 colour; uint8_t flag; uint16_t id; uvec3 more; };
layout(binding = 0, scalar) readonly buffer From { Packed from[]; };
layout(binding = 1, scalar) buffer To { Packed to[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  to[i].position = from[i].more.zyx;
  to[i].normal = from[i].normal + from[i].id;
  to[i].colour = from[i ^ 1].colour.yzx;
  to[i].id = from[i].flag;
  to[i].more.xz = from[i].position.yx;
}
