// Indices that become constant once their loops are unrolled.
// IN a @0 f32[64][4] = -4..4/0.5
// OUT r @1 f32[64][4]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { vec4 a[]; };
layout(binding = 1) writeonly buffer Rs { vec4 r[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  float taps[6], weights[3] = float[](0.25, 0.5, 0.25);
  for (int k = 0; k < 6; k++) taps[k] = a[(i + k / 4) % 64][k % 4];
  vec4 sum = vec4(0);
  for (int k = 0; k < 4; k++) {
    for (int t = 0; t < 3; t++) sum[k] += taps[k + t] * weights[t];
  }
  r[i] = sum;
}
