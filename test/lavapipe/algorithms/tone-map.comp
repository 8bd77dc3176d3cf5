// Colours are exposed, compressed and encoded as sRGB, with the error that pow inherits.
// IN a @0 f32[64][4] = 0.0..8.0|0.0..0.002
// OUT r @1 f32[64][4] abs=2e-6
// PUSH f32 = 0.5
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { vec4 a[]; };
layout(binding = 1) writeonly buffer Rs { vec4 r[]; };

layout(push_constant) uniform Push { float stops; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  vec3 colour = a[i].rgb * exp2(stops);
  colour /= 1.0 + colour;
  vec3 curved = 1.055 * pow(colour, vec3(1.0 / 2.4)) - 0.055;
  r[i] = vec4(mix(curved, colour * 12.92, lessThan(colour, vec3(0.0031308))), clamp(a[i].a, 0.0, 1.0));
}
