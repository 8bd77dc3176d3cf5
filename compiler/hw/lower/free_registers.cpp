#include "compiler/hw/lower/free_registers.h"

namespace aco {

ScalarSet FreeRegisters::live_after() {
  // Lowering keeps what the blocks read and write, so it does no harm that some are lowered already.
  if (!liveness_) liveness_.emplace(program_, context_.scratch);
  if (analysed_block_ != block_->id) {
    analysed_block_ = block_->id;
    live_after_.resize(block_->instructions.size());
    ScalarSet live = liveness_->live_out(*block_);
    for (size_t i = live_after_.size(); i-- > index_;) {
      live_after_[i] = live;
      live = liveness_->live_before(*block_->instructions[i], live);
    }
  }
  return live_after_[index_];
}

const RegSet& FreeRegisters::named() {
  if (named_) return *named_;
  RegSet& named = named_.emplace();
  for (const Block& block : program_.blocks) {
    for (const Instruction* instruction : block.instructions) {
      for (const Operand& operand : instruction->operands())
        if (operand.has_reg()) named.add(operand.range());
      for (const Definition& definition : instruction->definitions())
        named.add(definition.range());
    }
  }
  sgpr_count_ = program_.target.chip().addressable_sgprs;
  while (sgpr_count_ && !named.test(sgpr_count_ - 1))
    --sgpr_count_;
  return named;
}

PhysReg FreeRegisters::find_sgprs(unsigned dwords, const ScalarSet& busy, Growth growth) {
  const auto search = [&](unsigned first, unsigned end) {
    for (unsigned index = first; index + dwords <= end; index += dwords)
      if (!busy.intersects({PhysReg(index), 4 * dwords})) return PhysReg(index);
    return PhysReg();
  };
  const auto search_vcc = [&] { return search(reg::vcc.index(), reg::vcc.index() + 2); };

  const bool has_vcc = named().intersects({reg::vcc, 8});
  PhysReg found = search(0, sgpr_count_);
  if (!found && has_vcc) found = search_vcc();
  if (!found) found = search(reg::m0.index(), reg::m0.index() + 1);
  if (found || growth == Growth::Forbidden) return found;
  found = search(0, program_.target.chip().addressable_sgprs);
  return found ? found : search_vcc();
}

PhysReg FreeRegisters::spare_vgpr() {
  const RegSet& taken = named();
  for (unsigned index = PhysReg::first_vgpr; index < PhysReg::count; ++index)
    if (!taken.test(index)) return PhysReg(index);
  report_exhaustion();
  return PhysReg::vgpr(0);
}

void FreeRegisters::report_exhaustion() {
  if (!context_.diagnostics.has_errors())
    context_.diagnostics.error(instruction().location(), "this {} needs a temporary register, but all are in use",
                               instruction().name());
}

}  // namespace aco
