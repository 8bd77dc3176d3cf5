// Every id of a dispatch in three dimensions, with sizes that are no powers of two.
// GROUPS 2, 3, 2
// OUT r @0 u32[360][4]
#version 460
layout(local_size_x = 5, local_size_y = 3, local_size_z = 2) in;
layout(binding = 0) writeonly buffer Rs { uint r[][4]; };

uint digits(uvec3 v) { return v.x + 100 * v.y + 10000 * v.z; }

void main() {
  uint i = (gl_GlobalInvocationID.z * 9 + gl_GlobalInvocationID.y) * 10 + gl_GlobalInvocationID.x;
  r[i] = uint[](digits(gl_LocalInvocationID), digits(gl_WorkGroupID), digits(gl_NumWorkGroups),
      gl_LocalInvocationIndex);
}
