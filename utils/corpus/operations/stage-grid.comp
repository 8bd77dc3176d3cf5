// The grid's size without any workgroup id, and a private array in scratch.
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Out { uint data[]; };
void main() {
  uint table[200];
  for (uint i = 0; i < 200; ++i) table[i] = data[i] + gl_LocalInvocationIndex;
  data[256 + gl_LocalInvocationIndex] = table[data[gl_LocalInvocationIndex] % 200] + gl_NumWorkGroups.y;
}
