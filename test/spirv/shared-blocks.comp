// Shared blocks are the same memory, each with its own layout.
// RUN: aco-run --gfx=all --exec %s | FileCheck %s
// CHECK-COUNT-9: data = 0x00000000, 0x00000005, 0x0000000a, 0x0000000f, 0x00000908, 0x00000b0a, 0x00000d0c, 0x00000f0e
// .buffer data b32[8]
// .bind 0.0 = data
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shared_memory_block : require
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { uint data[]; };
shared Words { uint words[4]; };
shared Bytes { uint8_t bytes[16]; };
shared Halves { layout(offset = 8) u16vec4 halves; };

void main() {
  uint i = gl_LocalInvocationIndex;
  words[i] = 0x03020100 + 0x04040404 * i;
  barrier();
  data[i] = bytes[5 * i];
  data[4 + i] = halves[i];
}
