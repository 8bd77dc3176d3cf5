// Vectors of halves, with swizzles and modifiers that packed instructions can take.
// IN a @0 f16[64][4] = -4..4/0.25
// OUT r @1 f16[64][7][4]
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { f16vec4 a[]; };
layout(binding = 1) writeonly buffer Rs { f16vec4 r[][7]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  f16vec4 x = a[i], y = a[i ^ 1];
  r[i] = f16vec4[](x + y.yxwz, x * -y, fma(x, y.xxzz, x.wzyx), min(x, abs(y)), clamp(x * y, 0.0hf, 1.0hf),
      f16vec4(dot(x, y), dot(x.xy, y.zw), x.zx), f16vec4(vec4(x) * 0.5 + vec4(y)));
}
