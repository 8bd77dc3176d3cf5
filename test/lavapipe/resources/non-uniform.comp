// Each lane picks its own buffer. lavapipe lacks this, so formulas judge.
// IN pick @0 u32[64] = 0..2
// OUT r @1 u32[64]
// IN a @2 u32[64] = random
// IN b @2 u32[65] = random
// IN c @2 u32[66] = random
// INOUT even @3 u32[1] = 0
// INOUT odd @3 u32[1] = 0
// EXPECT r = [a, b, c][pick[i]][i] + 64 + pick[i]
// EXPECT even = sum(pick[0::2])
// EXPECT odd = sum(pick[1::2])
#version 460
#extension GL_EXT_nonuniform_qualifier : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Pick { uint pick[]; };
layout(binding = 1) writeonly buffer Rs { uint r[]; };

layout(binding = 2) readonly buffer Source { uint words[]; } sources[];
layout(binding = 3) buffer Counter { uint value; } counters[2];

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint k = pick[i];
  r[i] = sources[nonuniformEXT(k)].words[i] + sources[nonuniformEXT(k)].words.length();
  atomicAdd(counters[nonuniformEXT(i % 2)].value, k);
}
