// Where the coordinates do not change within a quad, the unclamped level is the lowest float, whatever the hardware says.
// RUN: aco-run --gfx=all --exec %s | FileCheck %s
// .abi
// .attribute 0.x = 0.5
// .attribute 0.y = 0.25
// .attribute 1.x = 0.5
// .attribute 1.y = 0.25, 0.0, 1.0
#version 460
layout(binding = 0) uniform sampler2D image;
layout(location = 0) in vec2 still;
layout(location = 1) in vec2 moving;
layout(location = 0) out uvec2 levels;
void main() { levels = floatBitsToUint(vec2(textureQueryLod(image, still).y, textureQueryLod(image, moving).y)); }
// CHECK: mrt0.x = 0xff7fffff{{$}}
// CHECK: mrt0.y = ?{{$}}
