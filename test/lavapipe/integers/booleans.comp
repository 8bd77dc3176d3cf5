// Logic on booleans and their vectors, some uniform and some not.
// IN a @0 i32[64][4] = -1..1
// OUT r @1 u32[64][13]
// PUSH u32 = 1, 0
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { ivec4 a[]; };
layout(binding = 1) writeonly buffer Rs { uint r[][13]; };

layout(push_constant) uniform Push { bool yes, no; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  bvec4 p = greaterThan(a[i], ivec4(0)), q = notEqual(a[i].wxyz, ivec4(0));
  r[i] = uint[](uint(any(p)), uint(all(q)), uint(all(not(p).xy)), uint(p == q), uint(p.xyz != q.zyx), uint(p.x ^^ q.y),
      uint(p.x && yes), uint(p.y || no), uint(yes != no), uint(p.z ? q.x : no), uint(any(equal(p, q))),
      uint(mix(p, q, p.wzyx).y), uint(a[i].xy == a[i].zw));
}
