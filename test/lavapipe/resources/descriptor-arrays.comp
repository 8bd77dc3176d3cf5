// Arrays of buffers, at constant indices and at uniform ones.
// GROUPS 2
// IN a0 @0 u32[8] = random
// IN a1 @0 u32[9] = random
// IN a2 @0 u32[10] = random
// UNIFORM u0 @1 u32[4] = random
// UNIFORM u1 @1 u32[4] = random
// OUT r0 @2 u32[8]
// OUT r1 @2 u32[8]
#version 460
layout(local_size_x = 8) in;

layout(binding = 0) readonly buffer Source { uint words[]; } sources[3];
layout(binding = 1) uniform Setting { uvec4 value; } settings[2];
layout(binding = 2) writeonly buffer Result { uint words[]; } results[2];

void main() {
  uint i = gl_LocalInvocationIndex;
  uint group = gl_WorkGroupID.x, sum = sources[2].words[i];
  for (uint k = 0; k <= group + 1; k++) sum = sum * 3 + sources[k].words[i] + sources[k].words.length();
  results[1 - group].words[i] = sum + settings[group].value.y;
}
