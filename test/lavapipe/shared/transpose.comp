// A padded tile is transposed by each workgroup.
// GROUPS 2, 2
// IN a @0 f32[16][16] = random
// OUT r @1 f32[16][16]
#version 460
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) readonly buffer As { float a[][16]; };
layout(binding = 1) writeonly buffer Rs { float r[][16]; };

shared float tile[8][9];

void main() {
  uvec2 local = gl_LocalInvocationID.xy, corner = gl_WorkGroupID.xy * 8;
  tile[local.y][local.x] = a[corner.y + local.y][corner.x + local.x];
  barrier();
  r[corner.x + local.y][corner.y + local.x] = tile[local.x][local.y];
}
