// For passes that replace an ALU operation with a formula of others.
#pragma once

#include <array>

#include "compiler/nir/builder.h"

namespace aco::nir {

/// A `Rewriter` that is called like a function: `make(iadd, {make(ushr, {x, 1}), 7})`.
class FormulaRewriter : public Rewriter {
public:
  using Rewriter::Rewriter;

  Term operator()(Op op, std::initializer_list<Term> terms) { return compute(op, terms); }
  /// No later pass may change how this rounds.
  Term exactly(Op op, std::initializer_list<Term> terms) {
    Instruction& result = compute(op, terms);
    result.marks.set(Mark::Exact);
    return result;
  }
  Term shifted(Op shift, Term term, unsigned count) { return count == 0 ? term : (*this)(shift, {term, count}); }

  /// A value of the size of `old`. `formula` takes the number of a component, and gives its term.
  template <typename Formula>
  Instruction& from_components(const Instruction& old, Formula formula) {
    std::array<Source, max_components> parts;
    for (unsigned i = 0; i < old.components; ++i)
      parts[i] = value(formula(i), old.bits);
    return old.components == 1 ? *parts[0] : vector({parts.data(), old.components});
  }
};

/// A vector of `compute(component)` for each of the value's components.
template <typename Compute>
Instruction& map_components(Builder& builder, Instruction& value, Compute compute) {
  std::array<Source, max_components> results;
  for (unsigned i = 0; i < value.components; ++i)
    results[i] = compute(Source(value).component(i), i);
  return builder.vector(std::span(results).first(value.components));
}

constexpr bool is_signed_division(Op op) { return op == Op::idiv || op == Op::irem || op == Op::imod; }
/// Remainders count too.
constexpr bool is_integer_division(Op op) { return op == Op::udiv || op == Op::umod || is_signed_division(op); }

}  // namespace aco::nir
