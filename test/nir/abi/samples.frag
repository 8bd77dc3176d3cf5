// Barycentrics at a sample take its offset from the table behind `ring_offsets`, which is replaced here.
// RUN: aco-run --gfx=all --exec %s | FileCheck %s
// .buffer const table f32 = 0 x64, (0.25, 0), (-0.25, 0.125), 0 x28
// .arg s[0-1] = address(table)
// .attribute 0.x = 0.0, 4.0, 16.0
// .pixels 2, 2
// .print f16
#version 460
layout(location = 0) in float value;
layout(location = 0) out vec4 color;

void main() {
  color.x = interpolateAtSample(value, int(gl_FragCoord.x));
  color.y = interpolateAtOffset(value, vec2(0.0, -0.25));
  color.zw = gl_SamplePosition + float(gl_SampleID + gl_SampleMaskIn[0]);
}
// CHECK: mrt0.x = (11.0, 6.0), (15.0, 10.0), (27.0, 22.0), (31.0, 26.0){{$}}
// CHECK: mrt0.y = (1.5, 1.5){{$}}
