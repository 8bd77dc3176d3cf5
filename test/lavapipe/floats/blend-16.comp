// mix, fma and mod on 16-bit floats with so few bits that any formula for them is exact.
// IN a @0 f16[64][4] = -4..4/0.25, -4..4/0.25, 0..1/0.125, 0.5|2|-4
// OUT r @1 f16[64][11]
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { f16vec4 a[]; };
layout(binding = 1) writeonly buffer Rs { float16_t r[][11]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  float16_t x = a[i].x, y = a[i].y, t = a[i].z;
  precise float16_t strict = mix(y, x, t);
  r[i] = float16_t[](mix(x, y, t), strict, mix(x, y, 0.25hf), mix(0.0hf, y, t), mix(x, 1.0hf, t), mix(1.0hf, 3.0hf, t),
      mix(x, y, x < t), fma(x, y, t), x * t - y, mod(x, a[i].w), mod(y, 2.0hf));
}
