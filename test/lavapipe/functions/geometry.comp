// Dot and cross products, reflections and faceforward, on values that keep them exact.
// IN a @0 f32[64][4] = -4..4/0.25
// OUT r @1 f32[64][5][4]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { vec4 a[]; };
layout(binding = 1) writeonly buffer Rs { vec4 r[][5]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  vec4 p = a[i], q = a[i ^ 1], n = a[i ^ 2];
  r[i] = vec4[](vec4(dot(p.x, q.x), dot(p.xy, q.xy), dot(p.xyz, q.xyz), dot(p, q)), vec4(cross(p.xyz, q.xyz), 1),
      reflect(p, n), faceforward(p, q, n), vec4(reflect(p.x, n.x), faceforward(p.yzw, q.yzw, n.yzw)));
}
