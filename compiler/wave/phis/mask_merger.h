#pragma once

#include "compiler/wave/phis/divergent_phi.h"
#include "compiler/wave/phis/inactive_lanes.h"

namespace aco::phis {

/// Lowers the p_boolean_phis whose lanes arrive separately.
class MaskMerger {
public:
  explicit MaskMerger(Editor& editor);

  void lower(const DivergentPhi& phi);

private:
  enum class Logic : uint8_t { And, AndNot, Or, OrNot, Not };

  bool lower_to_condition(const DivergentPhi& phi);
  Operand choose_base(const DivergentPhi& phi, BlockId start);
  unsigned cost_of(const DivergentPhi& phi, Operand base);
  Operand insert_lanes(Operand collected, Arrival arrival, Operand base, uint32_t line);
  void hoist_constant(std::span<const SsaBuilder::NewPhi> phis, Operand base, BlockId start);
  Opcode opcode_for(Logic logic) const;

  Editor& editor_;
  InactiveLanes inactive_;
  RegClass class_;
  Operand none_;
  Operand all_;
};

}  // namespace aco::phis
