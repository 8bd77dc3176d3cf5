// A local array of structs with members of every size, and an array among them.
// IN a @0 u32[64][4] = 0..2
// OUT r @1 f32[64][2][4]
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uvec4 a[]; };
layout(binding = 1) writeonly buffer Rs { vec4 r[][2]; };

struct Item { bool used; uint8_t tag; double weight; f16vec3 colour; int links[3]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  Item items[3];
  for (int k = 0; k < 3; k++) items[k] = Item(k == 1, uint8_t(k + i), k * 0.5lf, f16vec3(k, 1, 2), int[](k, 5, -k));
  uvec4 at = a[i];
  items[at.x].links[at.y] = 40;
  items[at.y].used = !items[at.z].used;
  items[at.z].colour[at.w] = 7.0hf;
  items[at.w] = items[at.x];
  Item item = items[at.y];
  r[i] = vec4[](vec4(item.used, item.tag, item.weight, item.links[at.z]), vec4(item.colour, items[0].links[1]));
}
