#include "compiler/verify/signature.h"

#include <algorithm>
#include <vector>

namespace aco::verify {
namespace {

std::string_view describe(Kind kind) {
  constexpr std::string_view descriptions[] = {"an SGPR", "a VGPR", "a linear VGPR", "a constant", "undef"};
  return descriptions[static_cast<unsigned>(kind)];
}

/// "an SGPR, a VGPR or a constant"
std::string describe(Expected expected) {
  std::vector<std::string> choices;
  for (const Kind kind : {Kind::Sgpr, Kind::Vgpr, Kind::LinearVgpr, Kind::Constant, Kind::Undefined}) {
    if (!expected.kinds.has(kind) || (kind == Kind::LinearVgpr && expected.kinds.has(Kind::Vgpr))) continue;
    const bool is_fixed = kind == Kind::Sgpr && expected.reg;
    choices.push_back(is_fixed ? "in " + spell(RegRange{expected.reg, 4U * expected.dwords})
                               : std::string(describe(kind)));
  }
  std::string text = choices[0];
  for (size_t i = 1; i < choices.size(); ++i)
    text.append(i + 1 == choices.size() ? " or " : ", ").append(choices[i]);
  return text;
}

size_t required(std::initializer_list<Expected> list) {
  return list.size() - std::ranges::count_if(list, &Expected::may_be_absent);
}

}  // namespace

bool SignatureChecker::results(std::initializer_list<Expected> list) const {
  if (!result_count(required(list), list.size())) return false;
  for (size_t i = 0; i < instruction_.definitions().size(); ++i)
    if (!result(i, list.begin()[i])) return false;
  return true;
}

bool SignatureChecker::operands(std::initializer_list<Expected> list) const {
  if (!operand_count(required(list), list.size())) return false;
  for (size_t i = 0; i < instruction_.operands().size(); ++i)
    if (!operand(i, list.begin()[i])) return false;
  return true;
}

bool SignatureChecker::each_operand(Expected expected, size_t first) const {
  for (size_t i = first; i < instruction_.operands().size(); ++i)
    if (!operand(i, expected)) return false;
  return true;
}

bool SignatureChecker::fail_count(std::string_view role, size_t found, size_t least, size_t most) const {
  const std::string wanted = least == most       ? counted(most, role)
                             : most == unlimited ? "at least " + counted(least, role)
                                                 : fmt::format("{} to {} {}s", least, most, role);
  return reporter_.fail(instruction_, "{} needs {}, but has {}", instruction_.name(), wanted, found);
}

bool SignatureChecker::judge_mismatch(std::string_view role, size_t index, Operand value, Expected expected) const {
  const auto fail = [&](std::string_view wanted, std::string_view found) {
    const std::string subject = value.is_undefined() ? "it" : reporter_.name(value);
    return reporter_.fail(instruction_, value, "{} {} of {} must be {}, but {} is {}", role, index + 1,
                          instruction_.name(), wanted, subject, found);
  };
  const Kind kind = kind_of(value);
  if (!expected.kinds.has(kind)) return fail(describe(expected), describe(kind));
  if (expected.reg && value.reg() != expected.reg) return fail(describe(expected), "not");
  // One linear VGPR tuple serves as the temporary of many instructions, and each uses as much of it as it needs.
  // In Mesa's final IR, only its late kill still shows such an operand for what it is.
  const bool was_linear =
      kind == Kind::Vgpr && value.has(OperandFlag::LateKill) && reporter_.program().form == Form::Hardware;
  if ((kind == Kind::LinearVgpr || was_linear) && value.dwords() > expected.dwords) return true;
  return fail(counted(expected.dwords, "dword") + " wide", spell(value.reg_class()));
}

}  // namespace aco::verify
