#version 460
// Buffers that each lane chooses for itself.
#extension GL_EXT_nonuniform_qualifier : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Table { uint entries[]; } tables[4];
layout(binding = 1) uniform Row { uvec4 value; } rows[4];
void main() {
  uint i = gl_LocalInvocationIndex;
  uint x = tables[nonuniformEXT(i & 3)].entries[i + 64] + rows[nonuniformEXT(i >> 4)].value.z;
  tables[nonuniformEXT(i & 1)].entries[i] = x + atomicAdd(tables[nonuniformEXT(i & 3)].entries[i + 128], x);
}
