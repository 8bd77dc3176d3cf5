// Loops and ifs on values that all lanes share, around work that they do not.
// GROUPS 3
// IN a @0 u32[48] = random
// OUT r @1 u32[48]
// PUSH u32 = 7, 4
#version 460
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer As { uint a[]; };
layout(binding = 1) writeonly buffer Rs { uint r[]; };

layout(push_constant) uniform Push { uint turns, skipped; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint sum = 0;
  for (uint k = 0;; k++) {
    if (k == skipped) continue;
    if (k >= turns + gl_WorkGroupID.x) break;
    if (a[k] % 2 == 0) sum += a[i] >> k;
    else sum ^= a[k];
  }
  r[i] = sum;
}
