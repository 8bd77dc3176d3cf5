// Structs and arrays as arguments and results.
// IN a @0 i32[64][4] = -50..50
// OUT r @1 i32[64][4]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { ivec4 a[]; };
layout(binding = 1) writeonly buffer Rs { ivec4 r[]; };

struct Range { int low, high; bool is_empty; };

Range range_of(int values[4]) {
  Range range = Range(values[0], values[0], false);
  for (int k = 1; k < values.length(); k++) range = Range(min(range.low, values[k]), max(range.high, values[k]), false);
  return range;
}

void cut(inout Range range, Range by) {
  range.low = max(range.low, by.low);
  range.high = min(range.high, by.high);
  range.is_empty = range.low > range.high;
}

int[4] spread(ivec4 v) { return int[](v.x, v.y, v.z, v.w); }

void main() {
  uint i = gl_GlobalInvocationID.x;
  Range whole = range_of(spread(a[i])), part = whole;
  cut(part, Range(-30, 0, false));
  r[i] = ivec4(part.low, part.high, part.is_empty, part == whole);
}
