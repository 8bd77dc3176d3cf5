// Atomics with one place and operand in all lanes. Each ticket is drawn once, whoever gets it.
// GROUPS 2
// INOUT cells @0 u32[4] = 6
// INOUT wide @1 u64[1] = 0
// INOUT drawn @2 u32[3][160] = 0
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_atomic_int64 : require
layout(local_size_x = 80) in;
layout(binding = 0) buffer Cells { uint cells[]; };
layout(binding = 1) buffer Wide { uint64_t wide; };
layout(binding = 2) buffer Drawn { uint drawn[3][160]; };
shared uint down;

void main() {
  uint i = gl_LocalInvocationIndex;
  if (i == 0) down = 100;
  barrier();
  if (i % 5 == 1) return;
  atomicAdd(drawn[0][uint(atomicAdd(wide, 0x300000001ul))], 1);
  atomicAdd(drawn[1][atomicAdd(down, -1)], 1);
  atomicAdd(drawn[2][atomicOr(cells[0], 9)], 1);
  atomicAdd(drawn[2][atomicMin(cells[1], 2) + 20], 1);
  atomicAdd(cells[2], gl_WorkGroupID.x + 3);
  atomicAnd(cells[3], 3);
}
