// A stack machine runs a different random program in each lane.
// IN program @0 u32[32][12] = 0..7|0..255
// OUT r @1 i32[32][2]
#version 460
layout(local_size_x = 32) in;
layout(binding = 0) readonly buffer Program { uint program[][12]; };
layout(binding = 1) writeonly buffer Rs { ivec2 r[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  int stack[16], depth = 2;
  stack[0] = int(i);
  stack[1] = 3;
  for (uint at = 0; at < 12; at++) {
    uint code = program[i][at];
    if (depth < 2) code = 8;
    switch (code) {
    case 0: depth--; stack[depth - 1] += stack[depth]; break;
    case 1: depth--; stack[depth - 1] *= stack[depth]; break;
    case 2: stack[depth] = stack[depth - 2]; depth++; break;
    case 3: if (stack[--depth] % 2 == 0) at++; continue;
    case 4: stack[depth - 1] = -stack[depth - 1];
    case 5: stack[depth - 1]++; break;
    case 6: if (stack[depth - 1] > 200) at = 12; break;
    default: stack[depth++] = int(code);
    }
  }
  r[i] = ivec2(stack[depth - 1], depth);
}
