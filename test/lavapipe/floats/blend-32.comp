// mix, fma and mod on 32-bit floats with so few bits that any formula for them is exact.
// IN a @0 f32[64][4] = -4..4/0.25, -4..4/0.25, 0..1/0.125, 0.5|2|-4
// OUT r @1 f32[64][11]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { vec4 a[]; };
layout(binding = 1) writeonly buffer Rs { float r[][11]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  float x = a[i].x, y = a[i].y, t = a[i].z;
  precise float strict = mix(y, x, t);
  r[i] = float[](mix(x, y, t), strict, mix(x, y, 0.25), mix(0.0, y, t), mix(x, 1.0, t), mix(1.0, 3.0, t),
      mix(x, y, x < t), fma(x, y, t), x * t - y, mod(x, a[i].w), mod(y, 2.0));
}
