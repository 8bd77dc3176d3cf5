// Atomics on floats work in a buffer, behind an address and in shared memory, on the chips that have all three.
// RUN: aco-run --gfx=gfx11,gfx12 -DTYPE=float -DATOMIC=atomicAdd --exec %s | FileCheck %s --check-prefix=ADD
// ADD-COUNT-2: results = 2.5 x3
// RUN: aco-run --gfx=gfx6,gfx10.3,gfx12 -DTYPE=float -DATOMIC=atomicMin --exec %s | FileCheck %s --check-prefix=MIN
// RUN: aco-run --gfx=gfx6,gfx7,gfx10.3 -DTYPE=double -DATOMIC=atomicMin --exec %s | FileCheck %s --check-prefix=MIN
// MIN-COUNT-3: results = -1.0 x3
// RUN: aco-run --gfx=gfx6,gfx10.3,gfx12 -DTYPE=float -DATOMIC=atomicMax --exec %s | FileCheck %s --check-prefix=MAX
// RUN: aco-run --gfx=gfx6,gfx7,gfx10.3 -DTYPE=double -DATOMIC=atomicMax --exec %s | FileCheck %s --check-prefix=MAX
// MAX-COUNT-3: results = 2.0 x3
// .buffer results f32[3]
// .buffer bound b64[1]
// .buffer far b64[1]
// .bind 0.0 = results
// .bind 0.1 = bound
// .push u64 = address(far)
#version 460
#extension GL_EXT_shader_atomic_float : require
#extension GL_EXT_shader_atomic_float2 : require
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 4) in;
layout(binding = 0) buffer Results { float results[]; };
layout(binding = 1) coherent buffer Bound { TYPE bound; };
layout(buffer_reference) coherent buffer Far { TYPE value; };
layout(push_constant) uniform Push { Far far; };
shared TYPE local;

void main() {
  bound = far.value = local = 0.5;
  memoryBarrier();
  barrier();
  TYPE value = TYPE(gl_LocalInvocationIndex) - 1;
  ATOMIC(bound, value);
  ATOMIC(far.value, value);
  ATOMIC(local, value);
  memoryBarrier();
  barrier();
  results[0] = float(bound);
  results[1] = float(far.value);
  results[2] = float(local);
}
