#version 460
// Constant, uniform and divergent buffer offsets past the range of the field.
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint pad[3000000]; uvec4 words[]; };
layout(push_constant) uniform Root { uint k; };
void main() {
  uint i = gl_LocalInvocationIndex;
  words[i + 1000] = words[3] + words[(k & 15) + 70] + words[i + 255];
  pad[1023] = pad[1025];
}
