#version 460
// Stores and atomics that helper lanes must not execute, beside scratch that they need.
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
layout(binding = 0) buffer Data { uint count; float values[]; };
void main() {
  float table[96];
  for (int k = 0; k < 96; k++) table[(k + int(uv.y)) % 96 & 63] = uv.x * k;
  values[atomicAdd(count, uint(uv.x) & 3) & 255] = 1.0;
  colour = vec4(dFdx(table[int(uv.x) & 63]));
}
