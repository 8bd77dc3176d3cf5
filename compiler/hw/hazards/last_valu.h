#pragma once

#include "compiler/hw/hazards/cure.h"
#include "compiler/hw/hazards/registers.h"

namespace aco::hazards {

/// The hazards that one VALU instruction in between cures: `v_cmpx` before `v_permlane*`, and a WMMA before another
/// that takes its result as a factor or index.
class LastValu {
public:
  void check(const Instruction& valu, Cure& cure) const {
    // The hardware drops `v_nop` too early for it to help a permutation.
    if (wrote_exec_ && permutations.contains(valu.opcode()))
      cure.fill(Filler::VectorMove, "the last VALU instruction wrote exec", valu.operand(0).reg().number());
    if (!was_wmma_ || !valu.has(Trait::Wmma)) return;
    // The accumulator comes last, and is forwarded correctly.
    for (const Operand& source : valu.operands().first(valu.operands().size() - 1))
      if (source.is_vgpr() && product_.intersects(source.range()))
        cure.fill(Filler::VectorNop, "it multiplies the result of the last WMMA");
  }

  void check_exit(Cure& cure) const {
    if (was_wmma_) cure.fill(Filler::VectorNop);
    if (wrote_exec_) cure.fill(Filler::VectorMove);
  }

  void execute(const Instruction& valu) {
    if (std::exchange(was_wmma_, false)) product_.clear();
    if (valu.is(Opcode::v_nop)) return;
    wrote_exec_ = valu.format() == Format::Vopc && writes_exec(valu);
    if (valu.format() == Format::Vop3p && valu.has(Trait::Wmma)) {
      was_wmma_ = true;
      product_.add(valu.definition().range());
    }
  }

  bool join(const LastValu& other) {
    const bool changed = join_flag(wrote_exec_, other.wrote_exec_);
    was_wmma_ |= other.was_wmma_;
    return (other.was_wmma_ && product_.join(other.product_)) || changed;
  }

private:
  static constexpr OpcodeSet permutations = {Opcode::v_permlane16_b32, Opcode::v_permlanex16_b32,
                                             Opcode::v_permlane64_b32, Opcode::v_permlane16_var_b32,
                                             Opcode::v_permlanex16_var_b32};

  VectorSet product_;
  bool was_wmma_ = false;
  bool wrote_exec_ = false;
};

}  // namespace aco::hazards
