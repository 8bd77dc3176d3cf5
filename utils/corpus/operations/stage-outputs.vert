// Every position export, the draw's parameters and the view.
#version 460
#extension GL_ARB_shader_viewport_layer_array : require
#extension GL_EXT_multiview : require
layout(location = 0) in vec4 position;
layout(location = 0) out vec3 shade;
out gl_PerVertex { vec4 gl_Position; float gl_PointSize; float gl_ClipDistance[3]; float gl_CullDistance[2]; };
void main() {
  gl_Position = position;
  gl_PointSize = position.x + 2;
  gl_ClipDistance = float[](position.y, position.z, 3);
  gl_CullDistance = float[](position.w, 5);
  gl_Layer = gl_InstanceIndex + gl_ViewIndex;
  gl_ViewportIndex = gl_VertexIndex;
  shade = vec3(gl_DrawID, gl_BaseVertex, gl_BaseInstance);
}
