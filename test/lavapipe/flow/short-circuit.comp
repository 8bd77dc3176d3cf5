// The right side of && and || runs only where it decides, as does an arm of ?:.
// IN a @0 i32[64][4] = -2..2
// OUT r @1 i32[64][2]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { ivec4 a[]; };
layout(binding = 1) writeonly buffer Rs { ivec2 r[]; };

int trace = 0;

bool positive(int x, int mark) {
  trace = trace * 8 + mark;
  return x > 0;
}

void main() {
  uint i = gl_GlobalInvocationID.x;
  ivec4 x = a[i];
  bool found = positive(x.x, 1) && (positive(x.y, 2) || positive(x.z, 3)) || !positive(x.w, 4);
  int chosen = found ? int(positive(x.w, 5)) : trace++;
  r[i] = ivec2(chosen, trace);
}
