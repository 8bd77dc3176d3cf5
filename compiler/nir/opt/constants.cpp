// nir-fold-constants: computes ALU operations whose sources are constant, and the operations across lanes that give a
// constant back. What NIR leaves undefined, such as a division by zero, stays for the hardware to answer.
#include <array>

#include "compiler/nir/builder.h"
#include "compiler/nir/fold.h"
#include "compiler/nir/opt/optimizations.h"

namespace aco::nir {
namespace {

/// Whether the result is the first source, if all lanes have the same there.
bool keeps_uniform_value(const Instruction& instruction) {
  using enum Op;
  switch (instruction.op) {
  case vote_all:
  case vote_any:
  case quad_vote_all:
  case quad_vote_any:
  case as_uniform:
  case read_first_invocation:
  case read_invocation:
  case shuffle:
  case shuffle_xor:
  case shuffle_up:
  case shuffle_down:
  case rotate:
  case quad_broadcast:
  case quad_swap_horizontal:
  case quad_swap_vertical:
  case quad_swap_diagonal: return true;
  case reduce:
  case inclusive_scan: {
    constexpr Op idempotent[] = {iand, ior, imin, imax, umin, umax};
    return std::ranges::count(idempotent, instruction.get<Op>(Index::reduction_op)) != 0;
  }
  default: return false;
  }
}

std::optional<uint64_t> constant_result(const Instruction& instruction, FloatMode mode, unsigned component) {
  if (instruction.family() == Family::Alu) return evaluate_constant(instruction, mode, component);
  if (keeps_uniform_value(instruction)) return constant_of(instruction.sources[0].component(component));
  if (instruction.is(Op::ballot) && constant_of(instruction.sources[0]) == 0) return 0;
  return std::nullopt;
}

}  // namespace

void fold_constants(Transform& transform) {
  Rewriter rewriter(transform.shader);
  const FloatMode mode = transform.program.info.float_mode;
  for (Instruction* instruction : transform.shader.body) {
    rewriter.visit(*instruction);
    std::array<uint64_t, max_components> values;
    unsigned count = 0;
    // A vector of constants stays, since `nir-scalarize` makes such vectors and selection reads them as well.
    while (count < instruction->components && !instruction->has(Property::Gathers)) {
      const std::optional<uint64_t> value = constant_result(*instruction, mode, count);
      if (!value) break;
      values[count++] = *value;
    }
    const std::string_view rule = instruction->family() == Family::Alu ? "fold-constants/alu" : "fold-constants/lanes";
    if (count == 0 || count < instruction->components || !transform.may_apply(rule, *instruction)) {
      rewriter.append(*instruction);
      continue;
    }
    Instruction& constant = rewriter.emit(Op::load_const, {}, instruction->bits, count);
    std::copy_n(values.begin(), count, constant.data.begin());
    rewriter.replace(*instruction, constant);
  }
  rewriter.commit();
}

}  // namespace aco::nir
