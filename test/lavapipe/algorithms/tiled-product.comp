// A matrix product by tiles in shared memory.
// IN a @0 f32[8][16] = -4..4/0.25
// IN b @1 f32[16][8] = -4..4/0.25
// OUT r @2 f32[8][8]
#version 460
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) readonly buffer As { float a[][16]; };
layout(binding = 1) readonly buffer Bs { float b[][8]; };
layout(binding = 2) writeonly buffer Rs { float r[][8]; };

shared float left[8][8], right[8][8];

void main() {
  uint x = gl_LocalInvocationID.x, y = gl_LocalInvocationID.y;
  float sum = 0.0;
  for (uint tile = 0; tile < 16; tile += 8) {
    left[y][x] = a[y][tile + x];
    right[y][x] = b[tile + y][x];
    barrier();
    for (int k = 0; k < 8; k++) sum += left[y][k] * right[k][x];
    barrier();
  }
  r[y][x] = sum;
}
