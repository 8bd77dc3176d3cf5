// A second source of blending and a second target would share one export, so a shader cannot have both.
// RUN: %exits 1 aco-run --gfx=gfx9 %s | FileCheck %s
// RUN: %exits 1 aco-run --gfx=gfx11 %s | FileCheck %s
// CHECK: error: with two sources of blending, colours can only go to location 0, not 1
#version 460
layout(location = 0, index = 0) out vec4 color;
layout(location = 0, index = 1) out vec4 weight;
layout(location = 1) out vec4 other;
void main() {
  color = vec4(1);
  weight = vec4(2);
  other = vec4(3);
}
