// Lanes draw tickets from one counter. Each ticket is drawn once, whoever gets it.
// GROUPS 2
// INOUT counter @0 u32[1] = 0
// INOUT drawn @1 u32[96] = 0
#version 460
layout(local_size_x = 48) in;
layout(binding = 0) buffer Counter { uint counter[]; };
layout(binding = 1) buffer Drawn { uint drawn[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i % 3 != 1) atomicAdd(drawn[atomicAdd(counter[0], 1)], 1);
}
