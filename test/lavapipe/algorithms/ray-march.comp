// Rays march towards a box and an octahedron, whose distances need only exact operations.
// IN a @0 f32[64][2] = -0.6..0.6
// OUT r @1 f32[64][2]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { vec2 a[]; };
layout(binding = 1) writeonly buffer Rs { vec2 r[]; };

struct Hit { float gap; int material; };

Hit scene(vec3 p) {
  precise vec3 box = abs(p - vec3(-1, 0, 4)) - vec3(0.75, 1, 0.5), tip = abs(p - vec3(1, 0.5, 3));
  precise float to_box = max(box.x, max(box.y, box.z)), to_tip = (tip.x + tip.y + tip.z - 1.0) * 0.5;
  return to_box < to_tip ? Hit(to_box, 1) : Hit(to_tip, 2);
}

vec2 march(vec3 direction) {
  precise float t = 0.0;
  for (int k = 0; k < 24 && t < 9.0; k++) {
    precise vec3 p = direction * t;
    Hit hit = scene(p);
    if (hit.gap < 0.01) return vec2(t, hit.material);
    t += hit.gap * 0.75;
  }
  return vec2(t, 0);
}

void main() {
  uint i = gl_GlobalInvocationID.x;
  r[i] = march(vec3(a[i], 1));
}
