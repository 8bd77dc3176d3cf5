// A workgroup that is a single subgroup at any size, and whose only axis is y.
// OUT r @0 u32[3][4][4]
// GROUPS 3
#version 460
#extension GL_KHR_shader_subgroup_basic : require
layout(local_size_y = 4) in;
layout(binding = 0) writeonly buffer Rs { uvec4 r[][4]; };

void main() {
  r[gl_GlobalInvocationID.x][gl_LocalInvocationIndex] =
      uvec4(gl_SubgroupID, gl_NumSubgroups, gl_LocalInvocationID.x + gl_LocalInvocationID.z, gl_GlobalInvocationID.y);
}
