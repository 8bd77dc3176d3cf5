// Vulkan allows exp and exp2 3 + 2|x| ulps, and pow what they inherit.
// IN a @0 f32[64][2] = -4.0..4.0|-4..4/1, 0.5..4.0
// OUT r @1 f32[64][3] ulps=11
// OUT power @2 f32[64][6] ulps=64
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { vec2 a[]; };
layout(binding = 1) writeonly buffer Rs { float r[][3]; };
layout(binding = 2) writeonly buffer Power { float power[][6]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  float x = a[i].x, base = a[i].y;
  r[i] = float[](exp(x), exp2(x), exp2(-abs(x)));
  power[i] = float[](pow(base, x), pow(base, 2.0), pow(base, 0.5), pow(2.0, x), pow(base, 2.2), pow(base, -1.0));
}
