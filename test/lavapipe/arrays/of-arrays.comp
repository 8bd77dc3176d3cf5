// Arrays of arrays, with either index varying, and whole rows copied.
// IN a @0 u32[64][4] = 0..2
// OUT r @1 i32[64][5]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uvec4 a[]; };
layout(binding = 1) writeonly buffer Rs { int r[][5]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  int grid[3][5];
  for (int y = 0; y < 3; y++) {
    for (int x = 0; x < 5; x++) grid[y][x] = y * 10 + x;
  }
  uvec4 at = a[i];
  grid[at.x][at.y + 2] = -1;
  grid[at.z] = grid[at.w];
  grid[1][at.x] += 100;
  r[i] = int[](grid[at.y][4], grid[2][at.z], grid[at.w][at.x * 2], grid[1][1], int(grid[0] == grid[2]));
}
