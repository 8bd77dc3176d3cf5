// What the last stage before the rasteriser sends to it.
#pragma once

#include "compiler/nir/abi/io/held_outputs.h"

namespace aco::nir {

/// Sends the present values of stream 0 as the active lanes' vertices: positions, and parameters.
void export_vertices(IoBuilder& builder, HeldOutputs& outputs);

/// The counts in gs_tg_info.
Instruction& group_vertex_count(IoBuilder& builder);
Instruction& group_primitive_count(IoBuilder& builder);

/// Asks for room for an NGG group's exports. Only its first wave may run this.
void allocate_exports(IoBuilder& builder, Term vertices, Term primitives);

/// The word that names a primitive's vertices by the invocations that export them.
Instruction& pack_primitive(IoBuilder& builder, std::span<const Term> vertices);
void export_primitive(IoBuilder& builder, Term word);

/// One of the vertices of a lane's input primitive in a merged stage, as the invocation that has it.
Instruction& input_vertex(IoBuilder& builder, unsigned corner);

}  // namespace aco::nir
