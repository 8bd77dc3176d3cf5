// `precise` keeps the rounding errors that compensated sums and products are made of.
// IN a @0 f32[64][2] = random
// OUT r @1 f32[64][6]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { vec2 a[]; };
layout(binding = 1) writeonly buffer Rs { float r[][6]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  float x = a[i].x, y = a[i].y;
  precise float sum = x + y, virtual_y = sum - x, error = (x - (sum - virtual_y)) + (y - virtual_y);
  precise float scaled = x * 4097.0, high = scaled - (scaled - x);
  precise float unfused = x * y + x, rounded = (y + 12582912.0) - 12582912.0, chained = x * 3.0 * 0.1;
  r[i] = float[](sum, error, high, unfused, rounded, chained);
}
