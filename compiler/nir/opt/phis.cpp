// nir-trivial-phis: removes the phis that have only one value, and those that repeat the condition of their if.
//
// The search is optimistic, so it finds cycles of phis too. Each phi is first taken for a copy of its first source that
// is defined, which makes a forest. A phi whose sources lie in different trees is then cut off to be a root itself,
// until all agree. An undefined source equals any value that is available at the phi.
#include <algorithm>

#include "compiler/nir/builder.h"
#include "compiler/nir/dominance.h"
#include "compiler/nir/opt/optimizations.h"

namespace aco::nir {
namespace {

/// After so many rounds, a back edge must bring the phi itself or its value directly. That bounds the time.
constexpr unsigned optimistic_rounds = 16;

bool are_equal(const Instruction& a, const Instruction& b) {
  return &a == &b || (a.is(Op::load_const) && b.is(Op::load_const) && std::ranges::equal(a.data, b.data));
}

class TrivialPhis {
public:
  explicit TrivialPhis(Transform& transform)
      : transform_(transform),
        structure_(transform.shader, transform.scratch()),
        dominators_(structure_, transform.scratch()),
        phis_(transform.scratch()),
        roots_(transform.scratch(), transform.shader.id_count()),
        is_replaced_(transform.scratch(), transform.shader.id_count()),
        rewriter_(transform.shader) {}

  void run() {
    for (Instruction* instruction : transform_.shader.body) {
      if (instruction->is(Op::phi) && structure_[structure_.block_of(*instruction)].is_reachable)
        phis_.push_back(instruction);
      else
        roots_[instruction->id] = instruction;
    }
    for (unsigned round = 0; cut_phis(round < optimistic_rounds);)
      ++round;

    for (Instruction* phi : phis_) {
      Instruction& root = *roots_[phi->id];
      if (&root == phi || !transform_.may_apply("trivial-phis/one-value", *phi)) continue;
      replace(*phi, is_available(root, *phi) ? root : rewriter_.append(transform_.shader.copy(root)));
    }
    for (Instruction* instruction : transform_.shader.body) {
      rewriter_.visit(*instruction);
      if (instruction->is(Op::begin_if)) replace_conditions(*instruction);
      if (!is_replaced_[instruction->id]) rewriter_.append(*instruction);
    }
    rewriter_.commit();
  }

private:
  bool is_root(const Instruction& value) const { return roots_[value.id] == &value; }
  bool is_above(const Instruction& value, const Instruction& phi) const {
    return structure_.block_of(value) < structure_.block_of(phi);
  }
  bool is_available(const Instruction& value, const Instruction& phi) const {
    return is_above(value, phi) && dominators_.dominates(structure_.block_of(value), structure_.block_of(phi));
  }

  /// The one value that the sources from above the phi have, or else the phi.
  Instruction& root_from_above(Instruction& phi) const {
    Instruction* root = nullptr;
    for (const Source& source : phi.sources) {
      if (!is_above(*source, phi)) continue;
      Instruction& other = *roots_[source->id];
      if (!root || root->is(Op::undefined))
        root = &other;
      else if (!other.is(Op::undefined) && !are_equal(*root, other))
        return phi;
    }
    return root && (root->is(Op::load_const) || root->is(Op::undefined) || is_available(*root, phi)) ? *root : phi;
  }

  /// Returns whether a back edge refuted anything.
  bool cut_phis(bool is_optimistic) {
    for (Instruction* phi : phis_)
      if (!is_root(*phi)) roots_[phi->id] = &root_from_above(*phi);
    bool has_cut = false;
    for (Instruction* phi : phis_) {
      const auto agrees = [&](const Source& source) {
        if (source.value == phi || is_above(*source, *phi) || source->is(Op::undefined)) return true;
        return is_optimistic && are_equal(*roots_[source->id], *roots_[phi->id]);
      };
      if (is_root(*phi) || std::ranges::all_of(phi->sources, agrees)) continue;
      cuts_.push_back(phi);
      has_cut = true;
    }
    for (Instruction* phi : cuts_)
      roots_[phi->id] = phi;
    cuts_.clear();
    return has_cut;
  }

  void replace_conditions(const Instruction& opening) {
    for (Instruction* phi : structure_.phis(structure_[structure_.block_of(opening)].after)) {
      if (is_replaced_[phi->id] || phi->bits != 1 || phi->components != 1 || phi->sources.size() != 2) continue;
      const std::optional<uint64_t> if_true = constant_of(phi->sources[0]);
      const std::optional<uint64_t> if_false = constant_of(phi->sources[1]);
      if (!if_true || !if_false || if_true == if_false || !transform_.may_apply("trivial-phis/condition", *phi))
        continue;
      replace(*phi, *if_true ? *opening.sources[0] : rewriter_.alu(Op::inot, {opening.sources[0]}));
    }
  }

  void replace(const Instruction& phi, Instruction& value) {
    is_replaced_[phi.id] = true;
    rewriter_.replace(phi, value);
  }

  Transform& transform_;
  Structure structure_;
  DominatorTree dominators_;
  ArenaVector<Instruction*> phis_;
  ArenaVector<Instruction*> cuts_{transform_.scratch()};
  IdTable<ValueId, Instruction*> roots_;
  IdTable<ValueId, bool> is_replaced_;
  Rewriter rewriter_;
};

}  // namespace

void remove_trivial_phis(Transform& transform) {
  if (std::ranges::any_of(transform.shader.body, [](const Instruction* each) { return each->is(Op::phi); }))
    TrivialPhis(transform).run();
}

}  // namespace aco::nir
