// Each subgroup's leader adds its reductions to totals, which are the same for any size.
// IN a @0 i32[96] = any
// INOUT r @1 i32[7] = 0, 0, 0, -1, 0, 0, 0
#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 96) in;
layout(binding = 0) readonly buffer As { int a[]; };
layout(binding = 1) buffer Rs { int r[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  int x = a[i];
  int sum = subgroupAdd(x), least = subgroupMin(x / 3), most = subgroupMax(x / 3), parity = subgroupXor(x);
  int common_bits = subgroupAnd(~(1 << (x & 21))), any_bits = subgroupOr(1 << (x & 13));
  if (subgroupElect()) {
    atomicAdd(r[0], sum);
    atomicMin(r[1], least);
    atomicMax(r[2], most);
    atomicAnd(r[3], common_bits);
    atomicOr(r[4], any_bits);
    atomicXor(r[5], parity);
  }
  if (x > 0) {
    int positive = subgroupAdd(x >> 8);
    if (subgroupElect()) atomicAdd(r[6], positive);
  }
}
