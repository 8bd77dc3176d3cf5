#include "compiler/codec/addresses.h"

#include <algorithm>

namespace aco {

CodePosition AddressTracker::counter_in(PhysReg reg) const {
  const auto found = std::ranges::find(counters_, reg, &Counter::reg);
  return found == counters_.end() ? CodePosition() : found->position;
}

std::optional<AddressUse> AddressTracker::track(const Instruction& instruction, CodePosition end) {
  std::optional<AddressUse> use;
  if (instruction.is(Opcode::p_constaddr_addlo) || instruction.is(Opcode::p_resumeaddr_addlo)) {
    const auto kind =
        instruction.is(Opcode::p_constaddr_addlo) ? AddressUse::Kind::ConstantData : AddressUse::Kind::Block;
    use = {kind, instruction.operands().back().bits(), counter_in(added_register(instruction))};
  } else if (instruction.is(Opcode::s_add_u32) && !counters_.empty()) {
    const Operand offset = instruction.operand(1);
    const CodePosition counter = counter_in(instruction.operand(0).reg());
    if (counter.block == end.block && offset.is_literal() && offset.bits() < data_bytes_)
      use = {AddressUse::Kind::ConstantData, offset.bits(), counter};
  }
  erase_if(counters_, [&](const Counter& counter) { return instruction.writes({counter.reg, 4}); });
  if (takes_program_counter(instruction.opcode())) counters_.push_back({instruction.definition().reg(), end});
  return use;
}

BlockId BlockNumbers::find(uint32_t number) {
  const auto number_of = [&](BlockId id) { return program_.blocks[id].number; };
  if (sorted_.empty()) {
    for (const Block& block : program_.blocks)
      sorted_.push_back(block.id);
    std::ranges::sort(sorted_, {}, number_of);
  }
  const auto found = std::ranges::lower_bound(sorted_, number, {}, number_of);
  return found != sorted_.end() && number_of(*found) == number ? *found : BlockId();
}

std::string symbol_name(uint32_t symbol) { return "symbol_" + std::to_string(symbol); }

}  // namespace aco
