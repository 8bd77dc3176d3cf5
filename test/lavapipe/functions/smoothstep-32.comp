// smoothstep below, between and above its edges, with the error of its division.
// IN a @0 f32[64][4] = -2.0..3.0, -2.0..3.0, -1.0..0.0, 1.0..2.0
// OUT r @1 f32[64][3][2] abs=1e-6
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { vec4 a[]; };
layout(binding = 1) writeonly buffer Rs { vec2 r[][3]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  vec4 x = a[i];
  r[i] = vec2[](smoothstep(x.z, x.w, x.xy), smoothstep(vec2(0), vec2(1, 2), x.xy), step(x.z, x.xy));
}
