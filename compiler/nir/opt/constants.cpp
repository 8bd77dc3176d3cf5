// nir-fold-constants: computes ALU operations whose sources are constant, and the operations across lanes that give a
// constant back. What NIR leaves undefined, such as a division by zero, stays for the hardware to answer.
//
// A phi after an if on a constant is folded too, so a chain of ifs that decide one another takes only one sweep.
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

class ConstantFolding {
public:
  explicit ConstantFolding(Transform& transform)
      : transform_(transform), rewriter_(transform.shader), conditions_(transform.scratch()) {}

  void run() {
    std::vector<Instruction*>& body = transform_.shader.body;
    for (Instruction* instruction : body) {
      rewriter_.visit(*instruction);
      if (instruction->is_marker()) pass_marker(*instruction);
      if (!fold(*instruction)) rewriter_.append(*instruction);
    }
    rewriter_.commit();
    body.insert(body.begin(), prologue_.begin(), prologue_.end());
  }

private:
  void pass_marker(const Instruction& marker) {
    if (marker.is(Op::begin_if)) conditions_.push_back(constant_of(marker.sources[0]));
    ended_condition_.reset();
    if (!marker.is(Op::end_if)) return;
    ended_condition_ = conditions_.back();
    conditions_.pop_back();
  }

  std::optional<uint64_t> result_of(const Instruction& instruction, unsigned component) const {
    if (instruction.family() == Family::Alu)
      return evaluate_constant(instruction, transform_.program.info.float_mode, component);
    if (instruction.is(Op::phi) && ended_condition_ && instruction.sources.size() == 2)
      return constant_of(instruction.sources[*ended_condition_ ? 0 : 1].component(component));
    if (keeps_uniform_value(instruction)) return constant_of(instruction.sources[0].component(component));
    if (instruction.is(Op::ballot) && constant_of(instruction.sources[0]) == 0) return 0;
    return std::nullopt;
  }

  bool fold(const Instruction& instruction) {
    // A vector of constants stays, since `nir-scalarize` makes such vectors and selection reads them as well.
    if (!instruction.has_result() || instruction.has(Property::Gathers)) return false;
    std::array<uint64_t, max_components> values;
    for (unsigned component = 0; component < instruction.components; ++component) {
      const std::optional<uint64_t> value = result_of(instruction, component);
      if (!value) return false;
      values[component] = *value;
    }
    const bool is_phi = instruction.is(Op::phi);
    const std::string_view rule = is_phi                                ? "fold-constants/phi"
                                  : instruction.family() == Family::Alu ? "fold-constants/alu"
                                                                        : "fold-constants/lanes";
    if (!transform_.may_apply(rule, instruction)) return false;
    Builder at_start(transform_.shader, prologue_);
    at_start.set_line(instruction.line);
    Builder& builder = is_phi ? at_start : rewriter_;
    Instruction& constant = builder.emit(Op::load_const, {}, instruction.bits, instruction.components);
    std::copy_n(values.begin(), instruction.components, constant.data.begin());
    rewriter_.replace(instruction, constant);
    return true;
  }

  Transform& transform_;
  Rewriter rewriter_;
  /// What replaces a phi cannot stand among the others.
  std::vector<Instruction*> prologue_;
  /// Those of the open ifs, and of the one that this block follows, where they are constant.
  ArenaVector<std::optional<uint64_t>> conditions_;
  std::optional<uint64_t> ended_condition_;
};

}  // namespace

void fold_constants(Transform& transform) { ConstantFolding(transform).run(); }

}  // namespace aco::nir
