#version 460
// LDS accesses of 8 to 32 bytes, aligned to 4, 8 and 16.
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Out { uvec4 dst[]; };
struct Odd { uint a, b, c, d, e; };
shared uvec4 four[64];
shared uvec3 three[64];
shared u64vec3 wide[64];
shared Odd odd[64];
void main() {
  uint i = gl_LocalInvocationIndex;
  uvec4 v = dst[i];
  four[i] = v;
  three[i] = v.wzy;
  wide[i] = u64vec3(v.xyz) << 20;
  odd[i] = Odd(v.x, v.y, i, v.z, v.w);
  barrier();
  Odd o = odd[i ^ 4];
  dst[i] = four[i ^ 1] + uvec4(three[i ^ 2] + uvec3(wide[i ^ 3] >> 24), o.a) + uvec4(o.b, o.c, o.d, o.e);
}
