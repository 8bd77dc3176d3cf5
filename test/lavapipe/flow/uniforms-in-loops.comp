// Uniforms are loaded before nested loops, even those that run no turn.
// IN a @0 u32[64] = 0..5
// UNIFORM u @1 u32[8] = 1..4
// OUT r @2 u32[64]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uint a[]; };
layout(binding = 1) uniform Block { uvec4 limits, factors; };
layout(binding = 2) writeonly buffer Rs { uint r[]; };

void main() {
  uint i = gl_GlobalInvocationID.x, sum = 1;
  for (uint outer = a[i]; outer < limits.x + 1; ++outer) {
    for (uint inner = 0; inner < limits.y; ++inner) sum = sum * factors.x + factors[inner];
    if (sum % 2 == 0) sum += factors.w;
  }
  r[i] = sum;
}
