#version 460
// Barriers and atomic accesses of every scope.
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_basic : require
layout(local_size_x = 128) in;
layout(binding = 0) coherent buffer Data { uint words[]; };
shared uint bins[128];
void main() {
  uint i = gl_LocalInvocationIndex;
  bins[i] = i;
  subgroupBarrier();
  words[i] = bins[i ^ 1];
  memoryBarrierBuffer();
  groupMemoryBarrier();
  barrier();
  uint x = atomicLoad(words[127 - i], gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsAcquire);
  atomicStore(words[128 + i], x + bins[127 - i], gl_ScopeWorkgroup, gl_StorageSemanticsBuffer, gl_SemanticsRelease);
  controlBarrier(gl_ScopeWorkgroup, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsAcquireRelease);
  words[256 + i] = words[255 - i];
}
