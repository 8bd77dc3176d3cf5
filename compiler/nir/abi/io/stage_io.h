// The lowering of each stage, and what the two halves of a merged one must agree on.
#pragma once

#include <memory>

#include "compiler/nir/abi/io/io_builder.h"

namespace aco::nir {

/// How vertices pass from one stage to the next.
struct VertexLink {
  /// In LDS, or in the ring before a geometry shader.
  Locations in_memory;
  Locations in_registers;
  /// The loads in which an invocation reads its own vertex from those, in the order of the body.
  std::vector<const Instruction*> register_loads;

  unsigned lds_vertex_stride() const { return lds_stride(4 * in_memory.size()); }
};

/// What a tessellation control or geometry shader reads. It may be linked with the shader before it.
VertexLink link_inputs(const Shader& reader, bool is_merged_with_writer, Diagnostics& diagnostics);

/// Reports a load of what the header's list lacks.
bool check_linked(IoBuilder& builder, const IoAccess& load, const Locations& linked, std::string_view key);

/// A vertex or tessellation evaluation shader. `link` is that of the shader that it is merged with, if any.
std::unique_ptr<StageIo> make_vertex_io(IoBuilder& builder, const VertexLink* link);
std::unique_ptr<StageIo> make_tess_control_io(IoBuilder& builder, const VertexLink& link);
std::unique_ptr<StageIo> make_geometry_io(IoBuilder& builder, const VertexLink& link);
std::unique_ptr<StageIo> make_pixel_io(IoBuilder& builder);
/// For a mesh shader to which the hardware gives no ids.
std::unique_ptr<StageIo> make_mesh_ids(IoBuilder& builder);

/// Numbers a pixel shader's attributes unless the text does, and makes their offsets constant.
void lower_pixel_inputs(Program& program, Shader& shader, PassContext& context);

/// A VGPR that the hardware sets up for a vertex shader.
Instruction& vertex_argument(IoBuilder& builder, Role role);

/// An invocation's place in the dispatch. An axis that nothing reads has no argument, and is left undefined.
Instruction& global_id(IoBuilder& builder, Instruction& group, Instruction& local);

/// What replaces an operation that loads a system value. Null for others, and for one that the stage lacks.
Instruction* lower_system_value(IoBuilder& builder, const Instruction& load);

/// Runs `load` for each offset that an access may have, and picks the result.
template <typename Load>
Instruction& choose_by_offset(IoBuilder& builder, const IoAccess& access, Load load) {
  Instruction* result = &load(0U);
  for (unsigned offset = 1; offset < access.offset_count(); ++offset) {
    Source is_chosen = builder.compute(Op::ieq, {*access.offset, offset});
    for (unsigned i = 1; i < result->components; ++i)
      is_chosen.swizzle.set(i, 0);
    result = &builder.alu(Op::bcsel, {is_chosen, load(offset), *result}, result->components);
  }
  return *result;
}

}  // namespace aco::nir
