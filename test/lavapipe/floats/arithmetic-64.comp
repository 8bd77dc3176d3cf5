// Operations on 64-bit floats that Vulkan wants correctly rounded.
// IN a @0 f64[64][2] = 0.25..100.0|-100.0..-0.25|0|1|-2
// OUT r @1 f64[64][14]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { dvec2 a[]; };
layout(binding = 1) writeonly buffer Rs { double r[][14]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  double x = a[i].x, y = a[i].y;
  r[i] = double[](x + y, x - y, x * y, -x, abs(y), -abs(x) * y, sign(x), min(x, y), max(x, y),
      clamp(x, -1.5lf, 20.0lf), clamp(y, 0.0lf, 1.0lf), step(x, y), x * 2.0lf, x + 0.1lf);
}
