#pragma once

#include <algorithm>

#include "compiler/analysis/demand.h"
#include "compiler/analysis/dominators.h"

namespace aco::spill {

/// The values that one round of spilling deals with: the SGPRs, or the ordinary VGPRs.
class Bank {
public:
  static Bank sgprs(const Target& target) { return {Cfg::Linear, target.wave_size()}; }
  static Bank vgprs() { return {Cfg::Logical, RegClass::max_size}; }

  Cfg cfg() const { return cfg_; }
  bool is_vector() const { return cfg_ == Cfg::Logical; }
  int32_t share_of(RegisterDemand demand) const { return is_vector() ? demand.vgprs : demand.sgprs; }
  int32_t size_of(RegClass reg_class) const { return share_of(demand_of(reg_class)); }

  bool holds(RegClass reg_class) const {
    return cfg_of(reg_class) == cfg_ && !reg_class.is_linear_vgpr() && reg_class.dwords() <= widest_;
  }
  bool holds(Operand operand) const { return operand.is_temp() && holds(operand.reg_class()); }
  bool holds(Definition result) const { return result.is_temp() && holds(result.reg_class()); }

private:
  Bank(Cfg cfg, unsigned widest) : cfg_(cfg), widest_(widest) {}

  Cfg cfg_;
  unsigned widest_;  // An SGPR tuple must fit the lanes of one VGPR.
};

/// Whether the instruction reads an ordinary VGPR, or writes one of any kind.
inline bool handles_vgprs(const Instruction& instruction) {
  const auto is_ordinary = [](Operand operand) { return operand.is_vgpr() && !operand.reg_class().is_linear_vgpr(); };
  return std::ranges::any_of(instruction.definitions(), &Definition::is_vgpr) ||
         std::ranges::any_of(instruction.operands(), is_ordinary);
}

/// Where the code for the edges of one CFG goes: before the branch, or for VGPRs before p_logical_end.
inline uint32_t tail_of(const Block& block, Cfg cfg) {
  const InstructionList& list = block.instructions;
  auto tail = static_cast<uint32_t>(list.size());
  while (tail && (list[tail - 1]->is_branch() || list[tail - 1]->has(Trait::Terminator)))
    --tail;
  if (cfg == Cfg::Linear) return tail;
  const auto end =
      static_cast<uint32_t>(std::ranges::find(list, Opcode::p_logical_end, &Instruction::opcode) - list.begin());
  // Mesa starts linear VGPRs after the logical end, though before it changes exec.
  while (tail > end && !handles_vgprs(*list[tail - 1]))
    --tail;
  return tail;
}

}  // namespace aco::spill
