// A short counted loop with another exit, which unrolling must keep.
// IN a @0 u32[64][4] = 0..5
// OUT r @1 i32[64][2]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uvec4 a[]; };
layout(binding = 1) writeonly buffer Rs { ivec2 r[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  int found = -1, seen = 0;
  for (int k = 0; k < 4; k++) {
    if (a[i][k] == 0) continue;
    seen += int(a[i][k]);
    if (a[i][k] == 3) {
      found = k;
      break;
    }
  }
  r[i] = ivec2(found, seen);
}
