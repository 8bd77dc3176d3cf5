#version 460
// Uniform buffers that each lane indexes for itself.
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) uniform In { uvec4 rows[512]; u64vec4 wide[64]; };
layout(binding = 1) buffer Out { uvec3 a[64]; u64vec4 b[64]; };
void main() {
  uint i = gl_LocalInvocationIndex;
  a[i] = rows[i + 300].xyz + rows[i].yzw;
  b[i] = wide[i];
}
