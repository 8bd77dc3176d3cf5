#pragma once

#include <string_view>

#include "compiler/ir/instruction.h"
#include "compiler/support/diagnostics.h"

namespace aco {

/// Hands out the registers that a pseudo-instruction provides for its lowering, and reports the first that is missing
/// or unfit. After an error it hands out stand-ins, so that a lowering can run to its end with no checks of its own.
/// A `role` names the slot in messages.
class Signature {
public:
  Signature(const Instruction& instruction, const Target& target, Diagnostics& diagnostics)
      : instruction_(instruction), target_(target), diagnostics_(diagnostics) {}

  bool failed() const { return failed_; }
  /// Reports "<the opcode> needs <what>" unless `condition` holds, and returns it.
  bool require(bool condition, std::string_view what);

  /// An operand in VGPRs of at least `bytes`, which may start at any byte but lies within as few registers as it can.
  PhysReg vgpr_operand(size_t index, unsigned bytes, std::string_view role);
  Operand lane_mask_operand(size_t index, std::string_view role);
  unsigned constant_operand(size_t index, unsigned limit, std::string_view role);
  /// An operand whose inactive lanes may be written. It overlaps no other operand or result.
  PhysReg linear_vgprs(size_t index, unsigned dwords, std::string_view role);

  /// A result that touches `dwords` VGPRs from the first byte of one.
  PhysReg vgpr_result(size_t index, unsigned dwords, std::string_view role);
  PhysReg sgpr_result(size_t index, unsigned dwords, std::string_view role);
  PhysReg lane_mask_result(size_t index, std::string_view role);

  /// A result, other than the first, that lets the lowering destroy the register.
  void require_scc();
  void require_vcc(size_t first_candidate);
  /// The lowering writes a result while it still needs an operand.
  void require_apart(size_t result, size_t operand);

private:
  Operand operand(size_t index) const;
  Definition result(size_t index) const;
  void report_unfit(std::string_view side, size_t index, std::string_view role, std::string_view kind, unsigned dwords);

  const Instruction& instruction_;
  const Target& target_;
  Diagnostics& diagnostics_;
  bool failed_ = false;
};

}  // namespace aco
