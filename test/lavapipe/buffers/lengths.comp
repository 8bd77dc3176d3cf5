// The length of an unsized array follows from its buffer's size, its offset and its stride.
// IN words @0 u32[37] = index
// OUT r @1 u32[8][4]
// IN tail @2 u32[44] = index
#version 460
layout(local_size_x = 8) in;
layout(binding = 0) readonly buffer Words { uint words[]; };
layout(binding = 1) writeonly buffer Rs { uvec4 r[]; };

struct Triple { uint x, y, z; };
layout(binding = 2) readonly buffer Tail { uvec4 header[2]; Triple triples[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  r[i] = uvec4(words.length(), triples.length(), triples[triples.length() - 1 - i].z, r.length());
}
