// No interpolation at all: one coordinate, the layer and the primitive's id, into depth and the sample mask.
#version 450
layout(location = 0) out vec4 colour;
void main() {
  colour = vec4(gl_FragCoord.y, gl_Layer, gl_PrimitiveID, 1);
  gl_FragDepth = gl_FragCoord.z * 0.5;
  gl_SampleMask[0] = gl_Layer + 1;
}
