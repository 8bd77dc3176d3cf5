#version 460
// Private arrays of vectors, at constant, uniform and divergent offsets past the range of the field.
layout(local_size_x = 8) in;
layout(binding = 0) buffer Data { uvec4 rows[]; };
layout(push_constant) uniform Root { uint n; };
void main() {
  uint i = gl_LocalInvocationIndex;
  uvec4 stack[300];
  for (uint k = 0; k < 300; k++) stack[k] = uvec4(k, i, k * i, 7);
  stack[i + 200].yz = rows[i].xw;
  rows[i] = stack[299] + stack[2] + stack[(n & 31) + 260] + stack[(rows[i].y & 63) + 200];
}
