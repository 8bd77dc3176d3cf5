// Only the second and third workgroup ids, beside push constants.
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Out { uint data[]; };
layout(push_constant) uniform Constants { uint first, second; };
void main() { data[gl_LocalInvocationID.x + first] = gl_WorkGroupID.y * second + 7 * gl_WorkGroupID.z; }
