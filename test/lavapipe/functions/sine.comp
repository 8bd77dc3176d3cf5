// Sines and cosines between -pi and pi, and tangents away from their poles.
// IN a @0 f32[64][2] = -3.14..3.14|0
// OUT r @1 f32[64][3][2] abs=0.00048
// OUT tangent @2 f32[64][2] abs=0.002
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { vec2 a[]; };
layout(binding = 1) writeonly buffer Rs { vec2 r[][3]; };
layout(binding = 2) writeonly buffer Tangent { vec2 tangent[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  r[i] = vec2[](sin(a[i]), cos(a[i]), sin(-a[i] * 0.5));
  tangent[i] = tan(a[i] * 0.3);
}
