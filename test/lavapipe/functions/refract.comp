// Rays that are refracted, and rays that are reflected whole. Only the square root is inexact.
// IN a @0 f32[64][4] = -1..1/0.125, -1..1/0.125, -1..1/0.125, 0.5|0.75|1.5|2
// OUT r @1 f32[64][4] abs=1e-6
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { vec4 a[]; };
layout(binding = 1) writeonly buffer Rs { vec4 r[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  vec3 normal = i % 2 == 0 ? vec3(0, 1, 0) : vec3(0.5, -0.5, 0.75);
  r[i] = vec4(refract(a[i].xyz, normal, a[i].w), refract(a[i].x, 1.0, a[i].w));
}
