// Columns and elements of a local matrix, read and written at indices that vary.
// IN a @0 f32[32][16] = -9..9/1
// IN at @1 u32[32][2] = 0..3
// OUT r @2 f32[32][16]
#version 460
layout(local_size_x = 32) in;
layout(binding = 0) readonly buffer As { mat4 a[]; };
layout(binding = 1) readonly buffer At { uvec2 at[]; };
layout(binding = 2) writeonly buffer Rs { mat4 r[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  mat4 m = a[i];
  uint column = at[i].x, row = at[i].y;
  m[column] = m[row].wzyx;
  m[row][column] += m[1][row];
  m[3 - column].yz *= 2.0;
  r[i] = m;
}
