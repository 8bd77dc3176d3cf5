// Generations of the game of life, with barriers in a loop and in a function.
// IN a @0 u32[128] = 0..1
// OUT r @1 u32[128]
#version 460
layout(local_size_x = 16, local_size_y = 8) in;
layout(binding = 0) readonly buffer As { uint a[]; };
layout(binding = 1) writeonly buffer Rs { uint r[]; };

shared bool alive[8][16];

void live(uvec2 at) {
  uint count = 0;
  for (int k = 0; k < 9; k++) {
    if (k != 4 && alive[(at.y + k / 3 - 1) % 8][(at.x + k % 3 - 1) % 16]) count++;
  }
  barrier();
  alive[at.y][at.x] = count == 3 || count == 2 && alive[at.y][at.x];
  barrier();
}

void main() {
  uint i = gl_LocalInvocationIndex;
  uvec2 at = gl_LocalInvocationID.xy;
  alive[at.y][at.x] = a[i] != 0;
  barrier();
  for (int generation = 0; generation < 2; generation++) live(at);
  r[i] = uint(alive[at.y][at.x]);
}
