// The extended algorithm of Euclid.
// IN a @0 i32[64][2] = 0..100000
// OUT r @1 i32[64][4]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { ivec2 a[]; };
layout(binding = 1) writeonly buffer Rs { ivec4 r[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  ivec3 p = ivec3(a[i].x, 1, 0), q = ivec3(a[i].y, 0, 1);
  while (q.x != 0) {
    ivec3 rest = p - p.x / q.x * q;
    p = q;
    q = rest;
  }
  r[i] = ivec4(p, p.y * a[i].x + p.z * a[i].y);
}
