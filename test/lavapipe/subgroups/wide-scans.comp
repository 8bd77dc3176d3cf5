// Scans of floats, doubles and 64-bit integers, less what came before a lane's own eight.
// IN a @0 f32[64][2] = -8..8/0.25
// IN b @1 u64[64] = random
// OUT r @2 f64[64][3]
// OUT s @3 u64[64]
#version 460
#extension GL_EXT_shader_subgroup_extended_types_int64 : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_shuffle : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { vec2 a[]; };
layout(binding = 1) readonly buffer Bs { uint64_t b[]; };
layout(binding = 2) writeonly buffer Rs { double r[][3]; };
layout(binding = 3) writeonly buffer Ss { uint64_t s[]; };

#define OWN_EIGHT(x) (subgroupInclusiveAdd(x) - subgroupShuffle(subgroupExclusiveAdd(x), gl_SubgroupInvocationID & ~7u))

void main() {
  uint i = gl_GlobalInvocationID.x;
  vec2 pair = OWN_EIGHT(a[i]);
  r[i] = double[](pair.x, pair.y, OWN_EIGHT(double(a[i].x)));
  s[i] = OWN_EIGHT(b[i]);
}
