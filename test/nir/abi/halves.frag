// The varying of halves.vert is read as each GPU gets it. As a float, this dword is about 1.502; its lower half is 0.25.
// RUN: aco-run --gfx=gfx6,gfx7 --exec %s | FileCheck %s --check-prefix=WIDE
// RUN: aco-run --gfx=gfx8,gfx10,gfx12 --exec %s | FileCheck %s --check-prefix=HALF
// .abi
// .attribute 1.x = 0x3fc03400
// .print f16
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(location = 1) in float16_t value;
layout(location = 0) out vec2 color;
void main() { color = vec2(value, 2.0 * float(value)); }
// WIDE: mrt0.x = (1.5019531, 3.0039062)
// HALF: mrt0.x = (0.25, 0.5)
