// Scans of subgroups are joined through shared memory into a scan of the workgroup.
// IN a @0 u32[128] = 0..1000
// OUT r @1 u32[128][2]
#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 128) in;
layout(binding = 0) readonly buffer As { uint a[]; };
layout(binding = 1) writeonly buffer Rs { uvec2 r[]; };

shared uint totals[128];

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint inclusive = subgroupInclusiveAdd(a[i]), exclusive = subgroupExclusiveAdd(a[i]), before = 0;
  if (gl_SubgroupInvocationID == gl_SubgroupSize - 1) totals[gl_SubgroupID] = inclusive;
  barrier();
  for (uint k = 0; k < gl_NumSubgroups; k++) before += k < gl_SubgroupID ? totals[k] : 0;
  r[i] = before + uvec2(inclusive, exclusive);
}
