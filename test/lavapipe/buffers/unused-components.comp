// Vectors of which only some components are used.
// IN a @0 u32[64][4] = random
// OUT r @1 u32[64][5]
// UNIFORM block @2 u32[16] = random
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uvec4 a[]; };
layout(binding = 1) writeonly buffer Rs { uint r[][5]; };

layout(binding = 2) uniform Block { uvec4 table[4]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uvec4 p = a[i], q = a[i ^ 1], s = a[i ^ 2], t = table[1], u = table[i % 4];
  r[i] = uint[](p.x, q.w, s.y + s.z, t.z, u.x ^ u.w);
}
