// Operations on 16-bit floats that Vulkan wants correctly rounded.
// IN a @0 f16[64][2] = 0.25..100.0|-100.0..-0.25|0|1|-2
// OUT r @1 f16[64][14]
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { f16vec2 a[]; };
layout(binding = 1) writeonly buffer Rs { float16_t r[][14]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  float16_t x = a[i].x, y = a[i].y;
  r[i] = float16_t[](x + y, x - y, x * y, -x, abs(y), -abs(x) * y, sign(x), min(x, y), max(x, y),
      clamp(x, -1.5hf, 20.0hf), clamp(y, 0.0hf, 1.0hf), step(x, y), x * 2.0hf, x + 0.1hf);
}
