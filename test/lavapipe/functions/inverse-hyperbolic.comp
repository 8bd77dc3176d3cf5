// The inverses inherit the errors of log and sqrt.
// IN a @0 f32[64][4] = -2.0..20.0, 1.5..50.0, -0.9..0.9, 0
// OUT r @1 f32[64][4] ulps=8 abs=2e-6
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { vec4 a[]; };
layout(binding = 1) writeonly buffer Rs { float r[][4]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  r[i] = float[](asinh(a[i].x), acosh(a[i].y), atanh(a[i].z), asinh(a[i].w));
}
