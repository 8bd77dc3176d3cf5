#pragma once

#include "compiler/isel/images/addresses.h"

namespace aco::isel {

/// `txs`, `query_levels` or `texture_samples`.
bool select_texture_query(Selector& selector, const nir::Instruction& query, Operand descriptor);

/// The channels in `mask` of width, height, depth or layers, and levels.
Operand emit_resource_info(Emitter& emitter, Operand descriptor, ImageShape shape, Operand level, unsigned mask);

/// A field of one of a descriptor's dwords.
struct DescriptorField {
  unsigned dword;
  unsigned offset;
  unsigned bits;

  Operand read(Emitter& emitter, Operand descriptor) const {
    return emitter.alu(Opcode::s_bfe_u32, {emitter.split(descriptor, 4)[dword], bits << 16 | offset});
  }
};

}  // namespace aco::isel
