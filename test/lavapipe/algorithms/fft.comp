// A Fourier transform of 32 points. Each of five stages may add the error of a sine to values below 8.
// IN a @0 f32[32][2] = -0.25..0.25
// OUT r @1 f32[32][2] abs=0.004
#version 460
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer As { vec2 a[]; };
layout(binding = 1) writeonly buffer Rs { vec2 r[]; };

shared vec2 points[32];

void main() {
  uint i = gl_GlobalInvocationID.x;
  for (uint k = i; k < 32; k += 16) points[bitfieldReverse(k) >> 27] = a[k];
  for (uint span = 1; span < 32; span *= 2) {
    barrier();
    uint low = 2 * i - i % span;
    float angle = -3.14159265 * float(i % span) / float(span), c = cos(angle), s = sin(angle);
    vec2 even = points[low], odd = mat2(c, s, -s, c) * points[low + span];
    points[low] = even + odd;
    points[low + span] = even - odd;
  }
  barrier();
  r[i] = points[i];
  r[i + 16] = points[i + 16];
}
