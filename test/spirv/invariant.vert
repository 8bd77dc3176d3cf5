// An invariant position is not fused: the square of 1 + 2^-12 is rounded before the sum, which loses 2^-24.
// RUN: aco-run --gfx=gfx10.3 --exec %s | FileCheck %s --check-prefix=FUSED
// RUN: aco-run --gfx=gfx10.3 -DINVARIANT --exec %s | FileCheck %s --check-prefix=APART
// FUSED: pos0.x = 0x33800000
// APART: pos0.x = 0x00000000
// .buffer const terms f32 = 0x1.001p0, -0x1.002p0
// .vertex 0 = terms, 8
// .draw 1, 1, 0, 0
#version 460
layout(location = 0) in vec2 terms;
#ifdef INVARIANT
invariant gl_Position;
#endif
void main() { gl_Position = vec4(terms.x * terms.x + terms.y); }
