// asin and acos over their whole domain. They inherit the precision of atan.
// IN a @0 f32[64][2] = -1.0..1.0|-1..1/0.5
// OUT r @1 f32[64][2][2] ulps=4096
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { vec2 a[]; };
layout(binding = 1) writeonly buffer Rs { vec2 r[][2]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  r[i] = vec2[](asin(a[i]), acos(a[i]));
}
