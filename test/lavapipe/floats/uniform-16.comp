// Operations on 16-bit floats that are the same in every lane, which some chips do in scalar registers.
// GROUPS 24
// IN a @0 f16[24][2] = -8..8/0.25
// OUT r @1 f16[24][14]
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer As { f16vec2 a[]; };
layout(binding = 1) writeonly buffer Rs { float16_t r[][14]; };

void main() {
  uint i = gl_WorkGroupID.x;
  float16_t x = a[i].x, y = a[i].y;
  r[i] = float16_t[](x + y, x * y - x, min(x, y), abs(x), sign(y), floor(x), ceil(y), trunc(x), roundEven(y), fract(x),
      x < y ? -x : y, float16_t(int(x) + 1), clamp(x, 0.0hf, 1.0hf), x / 8.0hf);
}
