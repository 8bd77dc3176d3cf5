#pragma once

#include "compiler/ir/operand.h"

namespace aco {

/// Calls `visit` with the index of each register that an operand or a result touches. It must have a register.
template <typename Value, typename Visitor>
[[gnu::always_inline]] inline void for_each_register(const Value& value, Visitor visit) {
  const unsigned first = value.reg().index();
  // Most values end here, with no arithmetic on their size.
  if (value.reg_class() == rc::v1 || value.reg_class() == rc::s1) return visit(first);
  for (unsigned index = first, end = first + value.range().dwords(); index < end; ++index)
    visit(index);
}

}  // namespace aco
