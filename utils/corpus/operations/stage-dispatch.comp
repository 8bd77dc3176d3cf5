// Every compute system value: the grid's size, all three workgroup ids, local ids and the subgroup's number.
#version 450
#extension GL_KHR_shader_subgroup_basic : require
layout(local_size_x = 16, local_size_y = 4, local_size_z = 4) in;
layout(binding = 0) buffer Out { uvec4 data[]; };
void main() {
  uint slot = 4 * gl_LocalInvocationIndex;
  data[slot] = uvec4(gl_NumWorkGroups, gl_SubgroupID);
  data[slot + 1] = uvec4(gl_WorkGroupID, gl_NumSubgroups);
  data[slot + 2] = uvec4(gl_LocalInvocationID, gl_SubgroupInvocationID);
  data[slot + 3] = uvec4(gl_GlobalInvocationID, 0);
}
