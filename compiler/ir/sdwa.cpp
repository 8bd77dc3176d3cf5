#include "compiler/ir/sdwa.h"

#include <algorithm>

#include "compiler/ir/constraints.h"

namespace aco {
namespace {

Selection all_of(RegClass reg_class) {
  return reg_class.bytes() <= 2 ? Selection::part(0, reg_class.bytes()) : Selection::dword();
}

}  // namespace

bool can_use_sdwa(const Instruction& instruction, const Target& target) {
  if (!target.has(Feature::Sdwa) || !instruction.has(Trait::Sdwa) || instruction.is_pseudo()) return false;
  const ValuFields& valu = instruction.valu();
  if (valu.variant != Variant::Plain) return valu.is_sdwa();
  const auto operands = instruction.operands();
  if (valu.opsel || valu.force_vop3 || tied_operand(instruction)) return false;
  if (std::ranges::any_of(operands, [](Operand source) { return source.is_literal() || source.reg() == reg::m0; }))
    return false;
  if (instruction.definitions().empty() || instruction.definition().bytes() == 3) return false;
  if (target.has(Feature::SdwaScalarSources)) return instruction.format() != Format::Vopc || !valu.clamp;
  return valu.omod == OutputModifier::None &&
         std::ranges::all_of(operands.first(std::min<size_t>(operands.size(), 2)), &Operand::is_vgpr);
}

bool sdwa_needs_vcc(const Instruction& instruction, const Target& target) {
  if (instruction.format() == Format::Vopc) return !target.has(Feature::SdwaScalarSources);
  return instruction.definitions().size() > 1 || instruction.operands().size() > 2;
}

void convert_to_sdwa(Instruction& instruction) {
  if (instruction.valu().is_sdwa()) return;
  SdwaFields fields{{Selection::dword(), Selection::dword()}, all_of(instruction.definition().reg_class())};
  for (size_t i = 0; i < std::min<size_t>(instruction.operands().size(), 2); ++i)
    if (instruction.operand(i).is_vgpr()) fields.sources[i] = all_of(instruction.operand(i).reg_class());
  instruction.valu().set_sdwa(fields);
}

}  // namespace aco
