// Lanes follow a list of pointers for different lengths.
// IN third u64 = 0, 300
// IN second u64 = address(third), 20
// IN first u64 = address(second), 1
// IN heads @0 u64[16] = address(first), address(third), 0, address(second)
// OUT r @1 u64[16]
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_buffer_reference2 : require
layout(local_size_x = 16) in;

layout(buffer_reference) buffer Node;
layout(buffer_reference, buffer_reference_align = 8) buffer Node { Node next; uint64_t value; };
layout(binding = 0) readonly buffer Heads { Node heads[]; };
layout(binding = 1) writeonly buffer Rs { uint64_t r[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint64_t sum = i;
  for (Node node = heads[i]; uint64_t(node) != 0; node = node.next) sum += node.value;
  r[i] = sum;
}
