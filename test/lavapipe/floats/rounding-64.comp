// Every way to round 64-bit floats. double-ties.comp has the cases that lavapipe gets wrong.
// IN a @0 f64[64][2] = edges|-9..9/0.125|-500.0..500.0
// OUT r @1 f64[64][8][2]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { dvec2 a[]; };
layout(binding = 1) writeonly buffer Rs { dvec2 r[][8]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  dvec2 x = a[i], whole;
  dvec2 part = modf(x, whole);
  dvec2 untied = mix(x, dvec2(0.75), equal(abs(part), dvec2(0.5)));  // round() may take a tie either way.
  dvec2 small = clamp(x, -1e6, 1e6);
  r[i] = dvec2[](floor(x), ceil(x), trunc(small), roundEven(untied), round(untied), fract(abs(x)), whole, part);
}
