// Every mode of interpolation, also in divergent control flow.
#version 460
layout(location = 2) centroid in vec2 c;
layout(location = 3) sample in vec2 s;
layout(location = 4) noperspective in float n;
layout(location = 5) in vec4 late;
layout(location = 0) in vec4 p;
layout(location = 1) flat in ivec4 i;
layout(location = 0) out vec4 color;
void main() {
  color = p + vec4(c, s) + n + interpolateAtOffset(p, c) + interpolateAtSample(p, i.x);
  if (i.y > 1) color += interpolateAtOffset(late, color.xy) + float(i.w);
}
