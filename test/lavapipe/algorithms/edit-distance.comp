// Edit distances, with one row of the table at a time.
// IN a @0 u32[32][6] = 0..2
// OUT r @1 u32[32]
#version 460
layout(local_size_x = 32) in;
layout(binding = 0) readonly buffer As { uint a[][6]; };
layout(binding = 1) writeonly buffer Rs { uint r[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint row[7];
  for (uint k = 0; k <= 6; k++) row[k] = k;
  for (uint m = 0; m < 6; m++) {
    uint diagonal = row[0]++;
    for (uint n = 1; n <= 6; n++) {
      uint replaced = diagonal + uint(a[i][m] != a[i ^ 1][n - 1]);
      diagonal = row[n];
      row[n] = min(replaced, min(row[n], row[n - 1]) + 1);
    }
  }
  r[i] = row[6];
}
