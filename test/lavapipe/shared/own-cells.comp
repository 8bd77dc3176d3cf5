// A lane's cells are joined, but not across a store whose place is unknown.
// IN a @0 u32[64][4] = random
// OUT r @1 u32[64][4]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uvec4 a[]; };
layout(binding = 1) writeonly buffer Rs { uvec4 r[]; };

shared uint cells[256];

void main() {
  uint i = gl_LocalInvocationID.x;
  uvec4 x = a[i];
  cells[4 * i] = x.x;
  cells[4 * i + 1] = x.y;
  cells[4 * i + x.x % 2] = 7;
  cells[4 * i + 2] = x.z;
  cells[4 * i + 3] = x.w;
  uint first = cells[4 * i];
  cells[4 * i + x.y % 4] += 100;
  r[i] = uvec4(first, cells[4 * i + 1], cells[4 * i + 2], cells[4 * i + 3]);
}
