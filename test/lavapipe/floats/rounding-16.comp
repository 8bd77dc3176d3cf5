// Every way to round 16-bit floats, at ties and where fractions end.
// IN a @0 f16[64][2] = edges|-9..9/0.125|-500.0..500.0
// OUT r @1 f16[64][8][2]
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { f16vec2 a[]; };
layout(binding = 1) writeonly buffer Rs { f16vec2 r[][8]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  f16vec2 x = a[i], whole;
  f16vec2 part = modf(x, whole);
  f16vec2 untied = mix(x, f16vec2(0.75), equal(abs(part), f16vec2(0.5)));  // round() may take a tie either way.
  r[i] = f16vec2[](floor(x), ceil(x), trunc(x), roundEven(x), round(untied), fract(abs(x)), whole, part);
}
