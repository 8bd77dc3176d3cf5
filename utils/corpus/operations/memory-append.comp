#version 460
// Counters in LDS that every lane steps by one.
layout(local_size_x = 32) in;
layout(binding = 0) buffer Out { uvec2 places[]; };
shared uint up, down;
void main() {
  uint i = gl_LocalInvocationIndex;
  up = 3;
  down = 500;
  barrier();
  if (i % 3 != 0) places[i] = uvec2(atomicAdd(up, 1), atomicAdd(down, -1));
  barrier();
  places[64 + i] = uvec2(up, down);
}
