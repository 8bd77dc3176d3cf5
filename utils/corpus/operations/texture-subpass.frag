// Input attachments.
#version 460
layout(binding = 0, input_attachment_index = 0) uniform subpassInput s;
layout(binding = 1, input_attachment_index = 1) uniform subpassInputMS m;
layout(location = 0) in vec4 p;
layout(location = 1) flat in ivec4 i;
layout(location = 0) out vec4 color;
void main() {
  color = subpassLoad(s);
  color += subpassLoad(m, i.x);
}
