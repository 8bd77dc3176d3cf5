// Private globals, which functions share within one invocation.
// IN a @0 u32[64] = random
// OUT r @1 u32[64][4]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uint a[]; };
layout(binding = 1) writeonly buffer Rs { uvec4 r[]; };

uint state = 12345;
uint history[4] = uint[](0, 0, 0, 0);
bool saw_small = false;

uint next() {
  state = state * 1664525 + 1013904223;
  history[state >> 30]++;
  if (state < 0x20000000) saw_small = true;
  return state >> 16;
}

void main() {
  uint i = gl_GlobalInvocationID.x;
  state ^= a[i];
  uint first = next();
  while (next() % 4 != 0) {}
  r[i] = uvec4(first, state, history[0] + 16 * history[3], saw_small);
}
