// Fields at any offset, among them empty ones and whole words.
// IN a @0 u32[64][2] = random
// IN width @1 i32[64] = 0|32|1..31|1..8
// IN place @2 i32[64] = 0..32
// OUT r @3 u32[64][9]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uvec2 a[]; };
layout(binding = 1) readonly buffer Width { int width[]; };
layout(binding = 2) readonly buffer Place { int place[]; };
layout(binding = 3) writeonly buffer Rs { uint r[][9]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint x = a[i].x, y = a[i].y;
  int n = width[i], at = min(place[i], 32 - n);
  r[i] = uint[](bitfieldExtract(x, at, n), bitfieldExtract(int(x), at, n), bitfieldInsert(x, y, at, n),
      bitfieldExtract(x, 8, 8), bitfieldExtract(int(x), 16, 16), bitfieldExtract(x, 0, 32),
      bitfieldExtract(int(x), 3, 0), bitfieldInsert(x, y, 4, 9), bitfieldInsert(x, y, 0, 32));
}
