// Phis may stand on the iterated dominance frontier of a variable's writes, as in Cytron et al., "Efficiently Computing
// Static Single Assignment Form". There is no renaming walk: a variable's definitions divide the dominator tree's
// preorder into stretches, in which a read finds its value by bisection. A phi is made only when it is found so.
//
// The work for a variable depends on its accesses and its phis, not on the size of the shader.
#include "compiler/nir/ssa.h"

#include <algorithm>
#include <bit>

#include "compiler/nir/arms.h"
#include "compiler/nir/builder.h"
#include "compiler/nir/dominance.h"

namespace aco::nir {
namespace {

struct FrontierLink {
  BlockId block;
  const FrontierLink* next = nullptr;
};

/// For each block, a list of the joins at which its dominance ends. In structured flow these are few.
IdTable<BlockId, const FrontierLink*> find_frontiers(const Structure& structure, const DominatorTree& tree,
                                                     Arena& scratch) {
  IdTable<BlockId, const FrontierLink*> frontiers(scratch, structure.block_count());
  for (size_t index = 1; index < frontiers.size(); ++index) {
    const BlockId join(index);
    for (BlockId block : structure[join].preds) {
      if (!structure[block].is_reachable) continue;
      for (; block != tree.parent_of(join); block = tree.parent_of(block)) {
        if (frontiers[block] && frontiers[block]->block == join) break;
        frontiers[block] = scratch.make_array<FrontierLink>(1, {join, frontiers[block]}).data();
      }
    }
  }
  return frontiers;
}

class SsaConstruction {
public:
  SsaConstruction(Shader& shader, Arena& scratch)
      : shader_(shader),
        scratch_(scratch),
        structure_(shader, scratch),
        tree_(structure_, scratch),
        frontiers_(find_frontiers(structure_, tree_, scratch)),
        states_(scratch, structure_.block_count()),
        is_found_(scratch, shader.id_count()) {}

  void run(std::span<const VariableAccess> accesses) {
    ArenaVector<VariableAccess> sorted(accesses.begin(), accesses.end(), scratch_);
    std::ranges::stable_sort(sorted, {}, &VariableAccess::variable);
    for (auto first = sorted.begin(); first != sorted.end();) {
      const auto is_other = [&](const VariableAccess& access) { return access.variable != first->variable; };
      const auto end = std::find_if(first, sorted.end(), is_other);
      resolve({first, end});
      first = end;
    }
    rewrite(accesses);
  }

private:
  /// What a block does with the current variable.
  struct State {
    Instruction* last_write = nullptr;
    bool may_have_phi = false;
    Instruction* phi = nullptr;
  };
  /// From a place in preorder on, `definer` is the nearest dominator that defines the variable.
  struct Stretch {
    uint32_t first;
    BlockId definer;
  };
  struct Phi {
    BlockId block;
    Instruction* instruction;
  };

  void resolve(std::span<const VariableAccess> accesses) {
    bits_ = accesses.front().move->bits;
    open_reads_.clear();
    for (const VariableAccess& access : accesses) {
      const BlockId block = structure_.block_of(*access.move);
      Instruction*& last_write = states_[block].last_write;
      if (access.is_write && !last_write) definers_.push_back(block);
      if (access.is_write)
        last_write = access.move;
      else if (last_write)
        access.move->sources[0] = found(*last_write);
      else
        open_reads_.push_back(access.move);
    }
    if (!open_reads_.empty()) resolve_open_reads(accesses);
    for (const BlockId block : definers_)
      states_[block] = {};
    definers_.clear();
  }

  void resolve_open_reads(std::span<const VariableAccess> accesses) {
    place_phis(find_scope(accesses));
    find_stretches();
    size_t next_phi = phis_.size();
    for (const Instruction* read : open_reads_)
      read->sources[0] = value_at_start(structure_.block_of(*read));
    for (; next_phi < phis_.size(); ++next_phi) {
      const Phi phi = phis_[next_phi];
      const std::span<const BlockId> preds = structure_[phi.block].preds;
      for (size_t position = 0; position < preds.size(); ++position)
        phi.instruction->sources[position] = value_at_end(preds[position]);
    }
  }

  /// The block below which all phis stand. This keeps a variable that is deep in a nest from costing a step for each
  /// level. It is that of the first write, if every read comes by way of it. Else it is one that comes before all
  /// accesses, unless a loop could bring a value back to it.
  BlockId find_scope(std::span<const VariableAccess> accesses) const {
    if (definers_.empty() || !structure_[definers_.front()].is_reachable) return BlockId(0);
    const auto follows_write = [&](const Instruction* read) {
      return is_below(structure_.block_of(*read), definers_.front());
    };
    if (std::ranges::all_of(open_reads_, follows_write)) return definers_.front();

    const BlockId last = structure_.block_of(*accesses.back().move);
    BlockId scope = structure_.block_of(*accesses.front().move);
    while (structure_[scope].arm && last_block(structure_, structure_[scope].arm) < last)
      scope = BlockId(first_arm(structure_, structure_[scope].arm).index() - 1);
    return structure_[scope].loop || !structure_[scope].is_reachable ? BlockId(0) : scope;
  }

  bool is_below(BlockId lower, BlockId upper) const { return lower != upper && tree_.dominates(upper, lower); }

  void place_phis(BlockId scope) {
    for (size_t next = 0; next < definers_.size(); ++next) {
      for (const FrontierLink* link = frontiers_[definers_[next]]; link; link = link->next) {
        State& state = states_[link->block];
        if (state.may_have_phi || !is_below(link->block, scope)) continue;
        state.may_have_phi = true;
        if (!state.last_write) definers_.push_back(link->block);
      }
    }
  }

  void find_stretches() {
    std::ranges::sort(definers_, {}, [&](BlockId block) { return tree_.entry_of(block); });
    stretches_.assign(1, {0, BlockId()});
    const auto close_subtrees_before = [&](uint32_t place) {
      while (!enclosing_.empty()) {
        const uint32_t end = tree_.exit_of(enclosing_.back());
        if (end > place) return;
        enclosing_.pop_back();
        stretches_.push_back({end, enclosing_.empty() ? BlockId() : enclosing_.back()});
      }
    };
    for (const BlockId block : definers_) {
      if (!structure_[block].is_reachable) continue;
      close_subtrees_before(tree_.entry_of(block));
      stretches_.push_back({tree_.entry_of(block), enclosing_.emplace_back(block)});
    }
    close_subtrees_before(UINT32_MAX);
  }

  Instruction& value_at_start(BlockId block) {
    if (states_[block].may_have_phi) return phi_of(block);
    return tree_.parent_of(block) ? value_at_end(tree_.parent_of(block)) : undefined();
  }

  Instruction& value_at_end(BlockId block) {
    if (!structure_[block].is_reachable) return undefined();
    const BlockId definer =
        std::ranges::upper_bound(stretches_, tree_.entry_of(block), {}, &Stretch::first)[-1].definer;
    if (!definer) return undefined();
    return states_[definer].last_write ? found(*states_[definer].last_write) : phi_of(definer);
  }

  Instruction& found(Instruction& write) {
    is_found_[write.id] = true;
    return write;
  }

  Instruction& phi_of(BlockId block) {
    Instruction*& phi = states_[block].phi;
    if (phi) return *phi;
    phi = &shader_.create(Op::phi, structure_[block].preds.size(), bits_, 1);
    phi->line = structure_[block].marker->line;
    phis_.push_back({block, phi});
    return *phi;
  }

  Instruction& undefined() {
    Instruction*& value = undefined_[std::countr_zero(bits_)];
    if (!value) value = &shader_.create(Op::undefined, 0, bits_, 1);
    value->line = shader_.line;
    return *value;
  }

  void rewrite(std::span<const VariableAccess> accesses) {
    std::ranges::stable_sort(phis_, {}, &Phi::block);
    Rewriter rewriter(shader_);
    for (Instruction* value : undefined_)
      if (value) rewriter.append(*value);
    auto access = accesses.begin();
    auto phi = phis_.begin();
    for (Instruction* instruction : shader_.body) {
      if (access != accesses.end() && access->move == instruction) {
        const bool is_write = access++->is_write;
        if (is_write && !is_found_[instruction->id]) continue;
        rewriter.visit(*instruction);
        // A phi cannot pick a component, so such a write stays as the move that does.
        if (instruction->sources[0]->components == 1) {
          rewriter.replace(*instruction, *instruction->sources[0]);
          continue;
        }
      }
      rewriter.append(*instruction);
      for (; phi != phis_.end() && structure_[phi->block].marker == instruction; ++phi)
        rewriter.append(*phi->instruction);
    }
    rewriter.commit();
  }

  Shader& shader_;
  Arena& scratch_;
  const Structure structure_;
  const DominatorTree tree_;
  const IdTable<BlockId, const FrontierLink*> frontiers_;
  IdTable<BlockId, State> states_;
  /// Of writes: some read may get their value.
  IdTable<ValueId, bool> is_found_;
  ArenaVector<Phi> phis_{scratch_};
  /// By the logarithm of the size.
  Instruction* undefined_[7] = {};

  // Of the current variable:
  unsigned bits_ = 0;
  /// The reads that no write precedes in their block.
  ArenaVector<Instruction*> open_reads_{scratch_};
  /// The blocks that write it or may have a phi for it.
  ArenaVector<BlockId> definers_{scratch_};
  ArenaVector<BlockId> enclosing_{scratch_};
  ArenaVector<Stretch> stretches_{scratch_};
};

}  // namespace

void construct_ssa(Shader& shader, std::span<const VariableAccess> accesses, Arena& scratch) {
  if (!accesses.empty()) SsaConstruction(shader, scratch).run(accesses);
}

}  // namespace aco::nir
