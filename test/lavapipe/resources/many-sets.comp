// Buffers in sets both near and far, with gaps among sets and bindings.
// IN a @0.3 u32[16] = random
// UNIFORM b @1.0 u32[4] = random
// IN c @3.17 u32[16] = random
// IN d @4.1 u32[16] = random
// OUT r @7.2 u32[16]
#version 460
layout(local_size_x = 16) in;

layout(set = 0, binding = 3) readonly buffer As { uint a[]; };
layout(set = 1, binding = 0) uniform Bs { uvec4 b; };
layout(set = 3, binding = 17) readonly buffer Cs { uint c[]; };
layout(set = 4, binding = 1) readonly buffer Ds { uint d[]; };
layout(set = 7, binding = 2) writeonly buffer Rs { uint r[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  r[i] = a[i] + b.z * c[i] - d[15 - i];
}
