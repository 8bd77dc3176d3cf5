// Matrices in buffers by rows and by columns: whole, a column, and an element.
// IN at @0 u32[8] = 0..2
// UNIFORM block @1 f32[40] = -9..9/1
// INOUT rows @2 f32[8][12] = -9..9/1
// OUT r @3 f32[8][4]
#version 460
layout(local_size_x = 8) in;
layout(binding = 0) readonly buffer At { uint at[]; };

layout(binding = 1) uniform Block { layout(row_major) mat3x4 by_rows; mat2 padded; layout(row_major) mat4 square; };
layout(binding = 2, row_major) buffer Rows { mat4x3 rows[]; };
layout(binding = 3) writeonly buffer Rs { vec4 r[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint k = at[i];
  r[i] = by_rows * rows[i][k] + square[k] + vec4(padded[k & 1], by_rows[k][3 - k], square[1][k]);
  rows[i] = rows[i] * square;
  rows[i][k + 1] = by_rows[k].xyz;
  rows[i][0][k] = 100.0;
}
