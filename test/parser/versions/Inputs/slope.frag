// slope-22.3.log is what Mesa 22.3 prints for this on navi21, with RADV_DEBUG=shaders,preoptir.
#version 450
layout(location = 0) in float height;
layout(location = 0) out vec4 color;
void main() {
  float slope = dFdx(height);
  if (slope < 0.0) discard;
  color = vec4(slope);
}
