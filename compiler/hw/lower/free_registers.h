// Finds the temporaries that a lowering needs and that its instruction does not name.
#pragma once

#include <optional>

#include "compiler/analysis/register_liveness.h"
#include "compiler/support/pass_context.h"

namespace aco {

/// Whether a temporary may raise the number of registers that the program uses.
enum class Growth : uint8_t { Forbidden, Allowed };

/// Most programs need no temporary, so nothing is computed before the first question.
class FreeRegisters {
public:
  FreeRegisters(const Program& program, PassContext& context)
      : program_(program), context_(context), live_after_(context.scratch) {}

  /// Names the instruction that is being lowered. The block must keep its instructions until the next one is named.
  void move_to(const Block& block, size_t index) {
    block_ = &block;
    index_ = index;
  }
  const Instruction& instruction() const { return *block_->instructions[index_]; }

  /// The scalar registers that are read after the instruction.
  ScalarSet live_after();
  /// The lowest SGPR, or aligned pair, outside `busy`, or no register.
  PhysReg find_sgprs(unsigned dwords, const ScalarSet& busy, Growth growth);
  /// The lowest VGPR that the program never names, and so is free in all lanes. It is an error if there is none.
  PhysReg spare_vgpr();
  void report_exhaustion();

private:
  const RegSet& named();

  const Program& program_;
  PassContext& context_;
  const Block* block_ = nullptr;
  size_t index_ = 0;

  std::optional<RegisterLiveness> liveness_;
  BlockId analysed_block_;
  ArenaVector<ScalarSet> live_after_;  ///< For each instruction of `analysed_block_`.
  std::optional<RegSet> named_;
  unsigned sgpr_count_ = 0;
};

}  // namespace aco
