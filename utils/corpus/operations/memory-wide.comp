#version 460
// Buffer accesses of 24 to 64 bytes, which take several instructions.
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_scalar_block_layout : require
layout(local_size_x = 64) in;
struct Item { u64vec3 a; uint b; u64vec4 c; uvec3 d; };
layout(binding = 0, scalar) buffer In { Item src[]; };
layout(binding = 1, scalar) buffer Out { Item dst[]; };
void main() { dst[gl_LocalInvocationIndex] = src[63 - gl_LocalInvocationIndex]; }
