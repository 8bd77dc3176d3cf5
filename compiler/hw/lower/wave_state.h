// Pseudo-instructions that read or set the state of the wave: its mode, its scratch base, its place in the code and
// in time, and its workgroup's barrier.
#pragma once

#include "compiler/ir/builder.h"

namespace aco {

/// Keeps the p_barrier, for the waits that it implies, and makes the workgroup's waves meet if there may be several.
void lower_barrier(Builder& builder, Instruction& barrier);

/// Points flat_scratch at the wave's share of the scratch memory. Before gfx9 there are no scratch instructions, and
/// from gfx11 on the hardware does this, so only the generations between get any code.
void lower_init_scratch(Builder& builder, const Instruction& instruction);

void lower_constant_address(Builder& builder, const Instruction& instruction);
void lower_resume_address(Builder& builder, const Instruction& instruction, const Block& destination);
void lower_shader_cycles(Builder& builder, const Instruction& instruction);

/// Lowers the conversions that need a rounding mode of their own. Neighbours share one switch.
class RoundedConversions {
public:
  explicit RoundedConversions(Builder& builder) : builder_(builder) {}

  /// p_v_cvt_f16_f32_rtne, p_s_cvt_f16_f32_rtne or p_v_cvt_pk_u8_f32.
  void lower(Instruction& conversion);

private:
  void emit_conversion(Instruction& conversion);
  Instruction& set_rounding(unsigned bits);

  Builder& builder_;
  const Instruction* last_restore_ = nullptr;
  unsigned last_bits_ = 0;  ///< The mode that `last_restore_` ended.
};

}  // namespace aco
