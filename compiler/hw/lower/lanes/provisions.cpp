#include "compiler/hw/lower/lanes/provisions.h"

#include <algorithm>

namespace aco {

bool Provisions::require(bool condition, std::string_view what) {
  if (condition) return true;
  if (!failed_)
    diagnostics_.error(instruction_.location(), "{} needs {}", instruction_.name(), what)
        .at(std::string(instruction_.name()));
  failed_ = true;
  return false;
}

PhysReg Provisions::vgpr_operand(size_t index, unsigned bytes, std::string_view role) {
  const Operand found = instruction_.operand(index);
  if (found.bytes() < bytes || found.range().dwords() != divide_rounding_up(bytes, 4))
    return report_unfit("operand", index, role, bytes < 4 ? "VGPR byte" : "whole VGPR", bytes < 4 ? bytes : bytes / 4);
  return found.reg();
}

PhysReg Provisions::linear_vgprs(size_t index, unsigned dwords, std::string_view role) {
  const Operand found = instruction_.operand(index);
  if (!found.is_vgpr() || found.dwords() < dwords) return report_unfit("operand", index, role, "linear VGPR", dwords);
  const RegRange used{found.reg(), 4 * dwords};
  const auto overlaps = [&](Operand other) { return other.has_reg() && other.range().overlaps(used); };
  if (instruction_.writes(used) || std::ranges::count_if(instruction_.operands(), overlaps) > 1)
    require(false, fmt::format("operand {} to share no register with another operand or a result", index + 1));
  return found.reg();
}

PhysReg Provisions::vgpr_result(size_t index, unsigned dwords, std::string_view role) {
  const Definition found = instruction_.definition(index);
  if (found.reg().byte() != 0 || found.dwords() < dwords)
    return report_unfit("result", index, role, "whole VGPR", dwords);
  return found.reg();
}

PhysReg Provisions::sgpr_result(size_t index, unsigned dwords, std::string_view role) {
  const Definition found = instruction_.definition(index);
  if (found.reg() == reg::scc || found.dwords() < dwords) return report_unfit("result", index, role, "SGPR", dwords);
  return found.reg();
}

void Provisions::require_vcc() {
  require(instruction_.definitions().back().range() == RegRange{reg::vcc, target_.lane_mask_bytes()},
          "vcc as its last result, to clobber");
}

void Provisions::require_apart(size_t result, size_t operand) {
  const Definition written = instruction_.definition(result);
  const Operand read = instruction_.operand(operand);
  if (read.has_reg() && RegRange{written.reg().whole(), 4 * written.range().dwords()}.overlaps(read.range()))
    require(false, fmt::format("result {} to share no register with operand {}", result + 1, operand + 1));
}

PhysReg Provisions::report_unfit(std::string_view side, size_t index, std::string_view role, std::string_view kind,
                                 unsigned count) {
  require(false, fmt::format("{} {}{} as {} {}, for {}", count, kind, count == 1 ? "" : "s", side, index + 1, role));
  return PhysReg::vgpr(0);
}

}  // namespace aco
