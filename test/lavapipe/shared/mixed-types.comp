// Shared variables of every size lie side by side.
// IN a @0 u32[32] = 0..200
// OUT r @1 f32[32][4][4]
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 32) in;
layout(binding = 0) readonly buffer As { uint a[]; };
layout(binding = 1) writeonly buffer Rs { vec4 r[][4]; };

struct Cell { bool flag; vec3 position; uint16_t id; };
shared uint8_t bytes[33];
shared dvec2 doubles[32];
shared bool ready;
shared Cell cells[32];
shared f16vec3 halves[32];
shared mat2 turn;

void main() {
  uint i = gl_GlobalInvocationID.x;
  bytes[i] = uint8_t(a[i]);
  doubles[i] = dvec2(i, a[i]);
  cells[i] = Cell(a[i] > 100, vec3(i, 1, a[i]), uint16_t(i * 3));
  halves[i] = f16vec3(a[i], i, -2);
  if (i == 7) {
    ready = true;
    turn = mat2(1, 2, 3, a[i]);
  }
  barrier();
  uint k = a[i] % 32;
  Cell cell = cells[k];
  r[i] = vec4[](vec4(bytes[k], doubles[k], ready), vec4(cell.position, cell.flag), vec4(halves[k], cell.id),
      vec4(turn));
}
