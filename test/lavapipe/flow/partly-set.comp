// Variables that are set on only some paths, and read on only those.
// IN a @0 i32[64] = -5..5
// OUT r @1 i32[64]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { int a[]; };
layout(binding = 1) writeonly buffer Rs { int r[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  int x = a[i], maybe, previous;
  ivec3 parts;
  if (x > 0) maybe = x * x;
  parts.y = x;
  int sum = 0;
  for (int k = 0; k < x + 2; k++) {
    if (k > 0) sum += previous;
    previous = k * parts.y;
  }
  r[i] = (x > 0 ? maybe : -1) + sum;
}
