// A uniform block, whose arrays and structs are padded to 16 bytes.
// IN at @0 u32[64] = 0..2
// OUT r @1 f32[64][4][4]
// UNIFORM block @2 f32[64] = index
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer At { uint at[]; };
layout(binding = 1) writeonly buffer Rs { vec4 r[][4]; };

struct Light { vec3 direction; float power; vec2 size; };
layout(binding = 2) uniform Block { float first; vec2 pair; float list[3]; Light lights[3]; mat3 turn; vec3 last; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint k = at[i];
  Light light = lights[k];
  r[i] = vec4[](vec4(first, pair, list[k]), vec4(light.direction, light.power), vec4(light.size, lights[1].size),
      vec4(turn[k], last[k]));
}
