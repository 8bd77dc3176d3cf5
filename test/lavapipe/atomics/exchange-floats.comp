// Floats are exchanged in shared memory and in a buffer.
// IN a @0 f32[64] = -8..8/0.25
// INOUT own @1 f32[64] = random
// OUT r @2 f32[64][2]
#version 460
#extension GL_EXT_shader_atomic_float : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { float a[]; };
layout(binding = 1) buffer Own { float own[]; };
layout(binding = 2) writeonly buffer Rs { vec2 r[]; };

shared float slots[64];

void main() {
  uint i = gl_GlobalInvocationID.x;
  slots[i] = a[i];
  barrier();
  r[i] = vec2(atomicExchange(slots[63 - i], 1.0), atomicExchange(own[i], a[i]));
}
