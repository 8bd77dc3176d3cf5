// Each lane decodes literals and copies that may overlap their own output.
// IN code @0 u8[8][32] = random
// OUT r @1 u8[8][32]
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 8) in;
layout(binding = 0) readonly buffer Code { uint8_t code[][32]; };
layout(binding = 1) writeonly buffer Rs { uint8_t r[][32]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint8_t text[32];
  uint read = 0, written = 0;
  while (written < 32) {
    uint token = code[i][read++];
    if (token < 128 || written == 0) {
      text[written++] = uint8_t(token);
      continue;
    }
    uint back = (token & 15) % written + 1;
    for (uint left = (token >> 4 & 7) + 2; left > 0 && written < 32; left--, written++) {
      text[written] = text[written - back];
    }
  }
  r[i] = text;
}
