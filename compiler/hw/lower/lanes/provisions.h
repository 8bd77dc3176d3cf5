#pragma once

#include <string_view>

#include "compiler/ir/instruction.h"
#include "compiler/support/diagnostics.h"

namespace aco {

/// Hands out the registers that a pseudo-instruction provides for its lowering. The verifier has checked the
/// instruction's shape; which temporaries it needs, and how large, only the lowering knows. The first that is missing
/// or unfit is an error. After that come stand-ins, so that a lowering can run to its end with no checks of its own.
/// A `role` names a slot in messages, which count slots from 1.
class Provisions {
public:
  Provisions(const Instruction& instruction, const Target& target, Diagnostics& diagnostics)
      : instruction_(instruction), target_(target), diagnostics_(diagnostics) {}

  /// Reports "<the opcode> needs <what>" unless `condition` holds, and returns it.
  bool require(bool condition, std::string_view what);

  /// An operand of at least `bytes`, which may start at any byte but lies within as few registers as it can.
  PhysReg vgpr_operand(size_t index, unsigned bytes, std::string_view role);
  /// An operand whose inactive lanes may be written. It overlaps no other operand or result.
  PhysReg linear_vgprs(size_t index, unsigned dwords, std::string_view role);
  /// A result that starts at a register's first byte.
  PhysReg vgpr_result(size_t index, unsigned dwords, std::string_view role);
  PhysReg sgpr_result(size_t index, unsigned dwords, std::string_view role);

  /// The lowering clobbers vcc, which must then be the last result.
  void require_vcc();
  /// The lowering writes a result while it still needs an operand.
  void require_apart(size_t result, size_t operand);

private:
  PhysReg report_unfit(std::string_view side, size_t index, std::string_view role, std::string_view kind,
                       unsigned count);

  const Instruction& instruction_;
  const Target& target_;
  Diagnostics& diagnostics_;
  bool failed_ = false;
};

}  // namespace aco
