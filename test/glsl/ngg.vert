// A vertex shader is NGG where the chip has that, and with --no-ngg a legacy VS where it has that.
// RUN: aco-run --gfx=gfx9,gfx10.3,gfx11 %s | FileCheck %s --check-prefixes=CHECK,NGG --implicit-check-not=prim
// RUN: aco-run --gfx=gfx9,gfx10.3,gfx11 --no-ngg %s | FileCheck %s --implicit-check-not=prim
// CHECK-LABEL: gfx=gfx9
// CHECK: exp pos0
// CHECK-LABEL: gfx=gfx10.3
// NGG: exp prim
// CHECK: exp pos0
// CHECK-LABEL: gfx=gfx11
// CHECK: exp prim
// CHECK: exp pos0

#version 450
layout(location = 0) in vec4 position;

void main() { gl_Position = position; }
