// What the tessellation control and evaluation shaders agree on.
#pragma once

#include "compiler/nir/abi/io/io_builder.h"

namespace aco::nir {

inline constexpr unsigned max_patch_vertices = 32;

/// By Mesa's numbers for `primitive_mode`.
enum class Domain : uint8_t { Triangles = 1, Quads, Isolines };

Domain domain_of(const Shader& shader, Diagnostics& diagnostics);
unsigned output_patch_size(const Shader& shader, Diagnostics& diagnostics);
unsigned input_patch_size(const Shader& control, Diagnostics& diagnostics);

/// A patch in memory: its vertices, and then what belongs to all of them.
struct PatchLayout {
  unsigned vertices = 0;
  Locations per_vertex;
  Locations per_patch;

  unsigned vertex_bytes() const { return slot_bytes * per_vertex.size(); }
  unsigned bytes() const { return vertices * vertex_bytes() + slot_bytes * per_patch.size(); }
  const Locations& locations_for(const IoAccess& access) const { return access.vertex ? per_vertex : per_patch; }
  unsigned patch_slot_offset(unsigned location) const {
    return vertices * vertex_bytes() + slot_bytes * per_patch.slot_of(location);
  }
  /// Where an access's location is within the patch: a constant, and the part that its vertex adds.
  unsigned base_of(const IoAccess& access) const;
  Term vertex_offset(IoBuilder& builder, const IoAccess& access) const;
};

/// The layout of the off-chip ring, from either shader. The levels have their slots even if nobody reads them.
PatchLayout off_chip_layout(const Shader& shader, Diagnostics& diagnostics);

/// The patch's number in its workgroup.
Instruction& patch_in_group(IoBuilder& builder);

/// The place of an access's first dword in the off-chip ring.
BufferPlace off_chip_place(IoBuilder& builder, const PatchLayout& layout, const IoAccess& access);

}  // namespace aco::nir
