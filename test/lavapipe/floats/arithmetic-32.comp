// Operations on 32-bit floats that Vulkan wants correctly rounded.
// IN a @0 f32[64][2] = 0.25..100.0|-100.0..-0.25|0|1|-2
// OUT r @1 f32[64][14]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { vec2 a[]; };
layout(binding = 1) writeonly buffer Rs { float r[][14]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  float x = a[i].x, y = a[i].y;
  r[i] = float[](x + y, x - y, x * y, -x, abs(y), -abs(x) * y, sign(x), min(x, y), max(x, y), clamp(x, -1.5, 20.0),
      clamp(y, 0.0, 1.0), step(x, y), x * 2.0, x + 0.1);
}
