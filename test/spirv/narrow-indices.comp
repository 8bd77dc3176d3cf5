// An unsigned index of 8 or 16 bits whose highest bit is set is not negative, in any kind of memory.
// RUN: aco-run --gfx=gfx6,gfx11 --exec %s | FileCheck %s
// CHECK-COUNT-2: found = 200, 40000, 200, 201, 7
// .buffer const data u32[40001] = index
// .buffer found u32[5]
// .bind 0.0 = data
// .bind 0.1 = found
// .push u64 = address(data)
// .push u32 = 200, 40000
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_buffer_reference : require
layout(binding = 0) readonly buffer Data { uint data[]; };
layout(binding = 1) buffer Found { uint found[]; };
layout(buffer_reference) readonly buffer Words { uint words[]; };
layout(push_constant) uniform Push { Words far; uint small; uint large; };
shared uint table[256];

void main() {
  found[0] = data[uint8_t(small)];
  found[1] = data[uint16_t(large)];
  found[2] = far.words[uint8_t(small)];
  found[3] = far.words[uint8_t(201)];
  table[uint8_t(small)] = 7;
  barrier();
  found[4] = table[200];
}
