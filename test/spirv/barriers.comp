// Barriers keep their scopes and kinds of memory, and an atomic's ordering stands around it.
// RUN: aco-run --gfx=gfx9 --stop-before=nir-inline %s | grep -E '@(barrier|.*ssbo|.*shared)' | FileCheck %s
// RUN: aco-run --gfx=all --emit=none %s
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x = 128) in;
layout(binding = 0) buffer Data { uint flag; };
layout(binding = 1) readonly buffer Table { uint entry; };
shared uint count;

void main() {
  // CHECK: @load_ssbo {{.*}}access=readonly|reorderable
  // CHECK-NEXT: @shared_atomic {{.*}}atomic_op=umax
  atomicMax(count, entry);
  // CHECK-NEXT: execution_scope=WORKGROUP, memory_scope=WORKGROUP, mem_semantics=ACQ|REL{{.*}}, mem_modes=shared)
  barrier();
  // CHECK-NEXT: execution_scope=WORKGROUP, memory_scope=WORKGROUP, mem_semantics=ACQ|REL{{.*}}, mem_modes=shared)
  controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, 0, 0);
  // CHECK-NEXT: execution_scope=NONE, memory_scope=DEVICE, mem_semantics=REL|AVAILABLE, mem_modes=ssbo|global)
  // CHECK-NEXT: @store_ssbo {{.*}}access=coherent
  atomicStore(flag, 1u, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsRelease);
  // CHECK-NEXT: @load_ssbo {{.*}}access=coherent
  // CHECK-NEXT: mem_semantics=ACQ|VISIBLE, mem_modes=ssbo|shared|global)
  count = atomicLoad(flag, gl_ScopeDevice, gl_StorageSemanticsShared, gl_SemanticsAcquire);
}
