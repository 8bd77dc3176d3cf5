// Atomic loads and stores, and barriers with explicit scopes and semantics.
// INOUT mail @0 u32[96] = random
// OUT r @1 u32[96][2]
#version 460
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x = 96) in;
layout(binding = 0) buffer Mail { uint mail[]; };
layout(binding = 1) writeonly buffer Rs { uvec2 r[]; };

#pragma use_vulkan_memory_model
shared uint board[96];

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint own = atomicLoad(mail[i], gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsAcquire);
  atomicStore(board[i], own, gl_ScopeWorkgroup, gl_StorageSemanticsShared, gl_SemanticsRelease);
  atomicStore(mail[i], own + 1, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsRelease);
  controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, gl_StorageSemanticsBuffer | gl_StorageSemanticsShared,
      gl_SemanticsAcquireRelease);
  r[i] = uvec2(atomicLoad(board[95 - i], gl_ScopeWorkgroup, 0, 0), atomicLoad(mail[95 - i], gl_ScopeDevice, 0, 0));
}
