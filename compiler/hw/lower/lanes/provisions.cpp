<<<<<<< Updated upstream
#include "compiler/hw/lower/lanes/signature.h"
=======
#include "compiler/hw/lower/lanes/provisions.h"
>>>>>>> Stashed changes

#include <algorithm>

namespace aco {
<<<<<<< Updated upstream
namespace {

constexpr PhysReg vgpr_stand_in = PhysReg::vgpr(0);
constexpr PhysReg sgpr_stand_in = PhysReg::sgpr(0);

bool is_general_sgpr(PhysReg reg) { return reg <= reg::m0; }

}  // namespace

bool Signature::require(bool condition, std::string_view what) {
=======

bool Provisions::require(bool condition, std::string_view what) {
>>>>>>> Stashed changes
  if (condition) return true;
  if (!failed_)
    diagnostics_.error(instruction_.location(), "{} needs {}", instruction_.name(), what)
        .at(std::string(instruction_.name()));
  failed_ = true;
  return false;
}

<<<<<<< Updated upstream
PhysReg Signature::vgpr_operand(size_t index, unsigned bytes, std::string_view role) {
  const Operand found = operand(index);
  const unsigned dwords = divide_rounding_up(bytes, 4);
  if (found.is_vgpr() && found.bytes() >= bytes && RegRange{found.reg(), bytes}.dwords() == dwords) return found.reg();
  report_unfit("operand", index, role, "VGPR", dwords);
  return vgpr_stand_in;
}

Operand Signature::lane_mask_operand(size_t index, std::string_view role) {
  const Operand found = operand(index);
  const RegClass mask = lane_mask_class(target_);
  if (found.is_sgpr() && found.reg_class() == mask) return {found.reg(), mask};
  if (found.is_constant() && !found.is_literal()) return Operand::inline_constant(found.code(), mask.bytes());
  report_unfit("operand", index, role, "SGPR", mask.dwords());
  return {sgpr_stand_in, mask};
}

unsigned Signature::constant_operand(size_t index, unsigned limit, std::string_view role) {
  const Operand found = operand(index);
  if (found.is_constant() && found.bits() <= limit) return found.bits();
  require(false, fmt::format("{} as operand {}: a constant from 0 to {}", role, index, limit));
  return 0;
}

PhysReg Signature::linear_vgprs(size_t index, unsigned dwords, std::string_view role) {
  const Operand found = operand(index);
  if (!found.is_vgpr() || found.reg().byte() != 0 || found.bytes() < 4 * dwords) {
    report_unfit("operand", index, role, "linear VGPR", dwords);
    return vgpr_stand_in;
  }
  const RegRange used{found.reg(), 4 * dwords};
  const auto overlaps = [&](Operand other) { return other.has_reg() && other.range().overlaps(used); };
  if (instruction_.writes(used) || std::ranges::count_if(instruction_.operands(), overlaps) > 1)
    require(false, fmt::format("{}, operand {}, to share no register with another operand or a result", role, index));
  return found.reg();
}

PhysReg Signature::vgpr_result(size_t index, unsigned dwords, std::string_view role) {
  const Definition found = result(index);
  if (found.is_vgpr() && found.reg().byte() == 0 && found.dwords() >= dwords) return found.reg();
  report_unfit("result", index, role, "VGPR", dwords);
  return vgpr_stand_in;
}

PhysReg Signature::sgpr_result(size_t index, unsigned dwords, std::string_view role) {
  const Definition found = result(index);
  if (found.is_sgpr() && found.dwords() >= dwords && is_general_sgpr(found.reg())) return found.reg();
  report_unfit("result", index, role, "SGPR", dwords);
  return sgpr_stand_in;
}

PhysReg Signature::lane_mask_result(size_t index, std::string_view role) {
  return sgpr_result(index, lane_mask_class(target_).dwords(), role);
}

void Signature::require_scc() { require(instruction_.writes({reg::scc, 4}), "scc as a result, to clobber"); }

void Signature::require_vcc(size_t first_candidate) {
  bool found = false;
  for (size_t i = first_candidate; i < instruction_.definitions().size(); ++i)
    found |= result(i).range().contains({reg::vcc, target_.lane_mask_bytes()});
  require(found, "vcc as a result of its own, to clobber");
}

void Signature::require_apart(size_t result_index, size_t operand_index) {
  const Definition written = result(result_index);
  const Operand read = operand(operand_index);
  if (!written.has_reg() || !read.has_reg()) return;
  if (RegRange{written.reg().whole(), 4 * written.range().dwords()}.overlaps(read.range()))
    require(false, fmt::format("result {} to share no register with operand {}", result_index, operand_index));
}

Operand Signature::operand(size_t index) const {
  return index < instruction_.operands().size() ? instruction_.operand(index) : Operand();
}

Definition Signature::result(size_t index) const {
  return index < instruction_.definitions().size() ? instruction_.definition(index) : Definition();
}

void Signature::report_unfit(std::string_view side, size_t index, std::string_view role, std::string_view kind,
                             unsigned dwords) {
  if (failed_) return;
  require(false, fmt::format("{} as {} {}: {} {}{}", role, side, index, dwords, kind, dwords == 1 ? "" : "s"));
=======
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
>>>>>>> Stashed changes
}

}  // namespace aco
