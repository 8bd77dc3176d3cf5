// Local arrays at an index that all lanes share.
// GROUPS 4
// IN a @0 u32[64] = random
// OUT r @1 u32[64][2]
#version 460
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer As { uint a[]; };
layout(binding = 1) writeonly buffer Rs { uvec2 r[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint few[4] = uint[](a[i], i, 3, 4), many[70];
  for (uint k = 0; k < 70; k++) many[k] = a[i] ^ k;
  uint group = gl_WorkGroupID.x;
  few[3 - group] += 5;
  many[group * 20] = 0;
  r[i] = uvec2(few[group] + few[3], many[group * 10] + many[60]);
}
