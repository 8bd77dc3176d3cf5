// Feeds a geometry shader, with constant data of its own.
#version 450
layout(location = 0) out float value;
const float table[20] = float[](1.5, 2, 3.25, 5, 8, 13, 21, 34, 55, 89, 0.1, 0.2, 0.3, 0.5, 0.8, 1.3, 2.1, 3.4, 5.5, 8.9);
void main() { value = table[gl_VertexIndex % 20]; }
