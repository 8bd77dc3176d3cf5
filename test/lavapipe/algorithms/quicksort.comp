// Quicksort with a stack of its own, in place in a buffer.
// INOUT keys @0 i32[8][12] = -99..99
#version 460
layout(local_size_x = 8) in;
layout(binding = 0) buffer Keys { int keys[][12]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  ivec2 stack[12];
  int depth = 0;
  stack[depth++] = ivec2(0, 11);
  while (depth > 0) {
    ivec2 range = stack[--depth];
    if (range.x >= range.y) continue;
    int pivot = keys[i][range.y], split = range.x;
    for (int k = range.x; k <= range.y; k++) {
      int key = keys[i][k];
      if (key > pivot) continue;
      keys[i][k] = keys[i][split];
      keys[i][split++] = key;
    }
    stack[depth++] = ivec2(range.x, split - 2);
    stack[depth++] = ivec2(split, range.y);
  }
}
