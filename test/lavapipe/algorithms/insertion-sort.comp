// Each lane sorts a short array of its own.
// IN a @0 i32[32][9] = any
// OUT r @1 i32[32][9]
#version 460
layout(local_size_x = 32) in;
layout(binding = 0) readonly buffer As { int a[][9]; };
layout(binding = 1) writeonly buffer Rs { int r[][9]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  int keys[9] = a[i];
  for (int k = 1; k < 9; k++) {
    int key = keys[k], at = k;
    for (; at > 0 && keys[at - 1] > key; at--) keys[at] = keys[at - 1];
    keys[at] = key;
  }
  r[i] = keys;
}
