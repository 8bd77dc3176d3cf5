// Floats become normalised bytes and shorts, and are clamped. No input is a tie.
// IN a @0 f32[64][4] = -1.2..1.2/0.0390625|0|1|-1
// OUT r @1 u32[64][4]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { vec4 a[]; };
layout(binding = 1) writeonly buffer Rs { uint r[][4]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  r[i] = uint[](packUnorm4x8(a[i]), packSnorm4x8(a[i]), packUnorm2x16(a[i].xy), packSnorm2x16(a[i].zw));
}
