// An input that is qualified by `sample` makes the shader run for each sample, even if it is flat.
// RUN: aco-run --gfx=gfx9 --stop-after=nir-lower-interface %s | FileCheck %s
// CHECK: uses_sample_shading: true
#version 460
layout(location = 0) flat sample in int material;
layout(location = 0) out int color;
void main() { color = material; }
