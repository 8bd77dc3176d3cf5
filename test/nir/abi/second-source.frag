// The second source of blending is exported even if the first is never written.
// RUN: aco-run --gfx=gfx9 --exec %s | FileCheck %s -DTARGET=mrt1
// RUN: aco-run --gfx=gfx11 --exec %s | FileCheck %s -DTARGET=dual_src_blend1
// CHECK: [[TARGET]].x = (1.0, 2.0)
// CHECK-NEXT: [[TARGET]].y = (3.0, 4.0)
// .abi
// .print f16
#version 460
layout(location = 0, index = 1) out vec4 weight;
void main() { weight = vec4(1, 2, 3, 4); }
