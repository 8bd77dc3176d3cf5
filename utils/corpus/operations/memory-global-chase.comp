#version 460
// Pointers that each lane loads, and accesses of 32 bytes through them.
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 64) in;
layout(buffer_reference, buffer_reference_align = 8) buffer Leaf { u64vec4 value; uint pad[2000]; uvec3 tail; };
layout(binding = 0) readonly buffer In { Leaf leaves[]; };
layout(binding = 1) buffer Out { u64vec4 a[64]; uvec3 b[64]; };
void main() {
  uint i = gl_LocalInvocationIndex;
  a[i] = leaves[i].value;
  b[i] = leaves[i].tail;
}
