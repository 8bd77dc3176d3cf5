#include "compiler/analysis/clause.h"

namespace aco {
namespace {

/// Once there are registers, temporaries are only comments.
bool is_same_value(Operand a, Operand b) {
  if (a.has_reg() && b.has_reg()) return a.range() == b.range();
  return a.is_temp() && a.temp() == b.temp();
}

/// Nothing is known of where a pointer leads, so all are taken to be near each other.
bool goes_through_pointer(const Instruction& access) {
  return is_flat_like(access.format()) || (access.format() == Format::Smem && access.operand(0).bytes() == 8);
}

}  // namespace

bool benefits_from_clause(const Instruction& first, const Instruction& next) {
  if (first.format() != next.format() || !can_be_in_clause(first) || !can_be_in_clause(next)) return false;
  if (first.definitions().empty() != next.definitions().empty()) return false;
  if (goes_through_pointer(first) && goes_through_pointer(next)) return true;
  return is_same_value(first.operand(0), next.operand(0));
}

}  // namespace aco
