// A workgroup of several waves that has only one column.
// GROUPS 1, 1, 2
// OUT r @0 u32[320][4]
#version 460
layout(local_size_x = 1, local_size_y = 40, local_size_z = 4) in;
layout(binding = 0) writeonly buffer Rs { uvec4 r[]; };

void main() {
  uint i = gl_WorkGroupID.z * 160 + gl_LocalInvocationIndex;
  r[i] = uvec4(gl_GlobalInvocationID, gl_LocalInvocationID.x + gl_LocalInvocationID.z);
}
