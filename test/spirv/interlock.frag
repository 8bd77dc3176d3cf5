// The accesses between the two ends of an interlock stay there, and the chips that have no interlock refuse it.
// RUN: aco-run --gfx=gfx9,gfx10,gfx10.3,gfx11,gfx11.5,gfx12 --exec %s | FileCheck %s
// CHECK-COUNT-6: data = 1, 3, 5, 7
// RUN: aco-run --gfx=gfx10.3 --stop-before=isel %s | FileCheck %s --check-prefix=ORDER
// ORDER: s[10] pops_collision_wave_id
// ORDER: @begin_invocation_interlock
// ORDER: @load_ssbo
// ORDER: @store_ssbo
// ORDER: @end_invocation_interlock
// RUN: %exits 1 aco-run --gfx=gfx8 %s | FileCheck %s --check-prefix=OLD
// .buffer data u32[4] = index
// .bind 0.0 = data
#version 460
#extension GL_ARB_fragment_shader_interlock : require
layout(pixel_interlock_ordered) in;
layout(binding = 0) coherent buffer Data { uint data[]; };

void main() {
  uint pixel = uint(gl_FragCoord.x) + 2 * uint(gl_FragCoord.y);
  // OLD: interlock.frag:[[@LINE+1]]:{{.*}} error: cannot select 'begin_invocation_interlock' for gfx8
  beginInvocationInterlockARB();
  data[pixel] = 2 * data[pixel] + 1;
  endInvocationInterlockARB();
}
