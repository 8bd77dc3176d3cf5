#include "compiler/nir/abi/io/patches.h"

namespace aco::nir {

Domain domain_of(const Shader& shader, Diagnostics& diagnostics) {
  const std::string_view name = shader.field("primitive_mode");
  if (name == "TRIANGLES" || name == "1") return Domain::Triangles;
  if (name == "QUADS" || name == "2") return Domain::Quads;
  if (name == "ISOLINES" || name == "3") return Domain::Isolines;
  diagnostics.error({shader.line}, "the header must give 'primitive_mode' as TRIANGLES, QUADS or ISOLINES");
  return Domain::Triangles;
}

unsigned output_patch_size(const Shader& shader, Diagnostics& diagnostics) {
  return header_number(shader, "tcs_vertices_out", 1, max_patch_vertices, diagnostics);
}

unsigned input_patch_size(const Shader& control, Diagnostics& diagnostics) {
  const std::string_view key =
      control.field("patch_control_points").empty() ? "tcs_vertices_out" : "patch_control_points";
  return header_number(control, key, 1, max_patch_vertices, diagnostics);
}

unsigned PatchLayout::base_of(const IoAccess& access) const {
  return access.vertex ? slot_bytes * per_vertex.slot_of(access.first_location())
                       : patch_slot_offset(access.first_location());
}

Term PatchLayout::vertex_offset(IoBuilder& builder, const IoAccess& access) const {
  return access.vertex ? builder.multiply(*access.vertex, vertex_bytes()) : Term(0);
}

PatchLayout off_chip_layout(const Shader& shader, Diagnostics& diagnostics) {
  const bool is_control = shader.stage == SoftwareStage::TessControl;
  PatchLayout layout{output_patch_size(shader, diagnostics), {}, {}};
  layout.per_vertex = listed_locations(
      shader, is_control ? "outputs_written" : "inputs_read",
      locations_accessed(shader, {is_control ? Op::store_per_vertex_output : Op::load_per_vertex_input}), diagnostics);
  layout.per_vertex.remove(varying::outer_levels, 2);

  const std::string_view patch_key = is_control ? "patch_outputs_written" : "patch_inputs_read";
  if (shader.field(patch_key).empty())
    layout.per_patch = locations_accessed(shader, {is_control ? Op::store_output : Op::load_input});
  for (auto mask = static_cast<uint32_t>(shader.number_field(patch_key)); mask != 0; mask &= mask - 1)
    layout.per_patch.add(varying::first_patch + std::countr_zero(mask));
  layout.per_patch.add(varying::outer_levels, 2);
  return layout;
}

Instruction& patch_in_group(IoBuilder& builder) {
  if (builder.shader().stage == SoftwareStage::TessEval) return builder.argument(Role::tes_rel_patch_id);
  return builder.compute(Op::extract_u8, {builder.argument(Role::tcs_rel_ids), 0});
}

BufferPlace off_chip_place(IoBuilder& builder, const PatchLayout& layout, const IoAccess& access) {
  const Term patch = builder.multiply(patch_in_group(builder), layout.bytes());
  Term offset = builder.add(patch, layout.vertex_offset(builder, access));
  if (access.offset) offset = builder.add(offset, builder.multiply(*access.offset, slot_bytes));
  return {builder.descriptor(Ring::OffChip), offset, builder.argument(Role::tess_offchip_offset), 0,
          layout.base_of(access) + 4 * access.first_dword};
}

}  // namespace aco::nir
