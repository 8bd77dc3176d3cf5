// One sweep carries the variables' values from block to block. Blocks share a table of them until one writes. A join
// gets a phi where the values differ, and a loop's header for what the loop writes; only the phis that a read depends
// on enter the body.
#include "compiler/nir/abi/io/variables.h"

#include <algorithm>

#include "compiler/nir/builder.h"
#include "compiler/nir/structure.h"
#include "compiler/support/bit_set.h"

namespace aco::nir {
namespace {

class Promotion {
public:
  Promotion(Shader& shader, std::span<const VariableAccess> accesses, unsigned variable_count, Arena& scratch)
      : shader_(shader),
        accesses_(accesses),
        scratch_(scratch),
        structure_(shader, scratch),
        undefined_(shader.create(Op::undefined, 0, 32, 1)),
        initial_(scratch.make_array(variable_count, &undefined_)),
        at_end_(scratch, structure_.block_count()),
        written_in_loop_(scratch, structure_.block_count()),
        phis_(scratch),
        reads_(scratch) {}

  void run() {
    find_writes_in_loops();
    follow_values();
    for (const Phi& phi : phis_) {
      const std::span<BlockId> preds = structure_[phi.block].preds;
      for (size_t i = 0; i < preds.size(); ++i)
        phi.instruction->sources[i] = *at_end_[preds[i]][phi.variable];
    }
    mark_needed_phis();
    rewrite();
  }

private:
  using Values = std::span<Instruction*>;
  using VariableSet = BitSet<max_variables>;

  struct Phi {
    Instruction* instruction;
    BlockId block;
    size_t variable;
    bool is_needed = false;
  };

  void find_writes_in_loops() {
    for (const VariableAccess& access : accesses_) {
      if (!access.is_write) continue;
      const auto variable = static_cast<unsigned>(access.variable.index());
      BlockId loop = structure_[structure_.block_of(*access.move)].loop;
      for (; loop; loop = structure_[BlockId(loop.index() - 1)].loop) {
        VariableSet*& written = written_in_loop_[loop];
        if (!written) written = scratch_.make_array<VariableSet>(1).data();
        if (written->test(variable)) break;
        written->set(variable);
      }
    }
  }

  Values copy_of(Values values) {
    const Values copy = scratch_.make_array<Instruction*>(values.size());
    std::ranges::copy(values, copy.begin());
    return copy;
  }

  Values enter(BlockId block) {
    const std::span<BlockId> preds = structure_[block].preds;
    if (preds.empty()) return initial_;
    const Values first = at_end_[preds[0]];
    const bool is_header = structure_[block].starts_with(Op::begin_loop);
    const auto shares_table = [&](BlockId pred) { return at_end_[pred].data() == first.data(); };
    if (is_header ? !written_in_loop_[block] : std::ranges::all_of(preds, shares_table)) return first;

    const Values values = copy_of(first);
    for (unsigned variable = 0; variable < values.size(); ++variable) {
      const auto agrees = [&](BlockId pred) { return at_end_[pred][variable] == first[variable]; };
      if (is_header ? !written_in_loop_[block]->test(variable) : std::ranges::all_of(preds, agrees)) continue;
      values[variable] = &shader_.create(Op::phi, preds.size(), 32, 1);
      values[variable]->line = structure_[block].marker->line;
      phis_.push_back({values[variable], block, variable});
    }
    return values;
  }

  void follow_values() {
    auto next = accesses_.begin();
    for (size_t index = 0; index < structure_.block_count(); ++index) {
      const BlockId block(index);
      Values values = enter(block);
      bool owns_table = false;
      for (; next != accesses_.end() && structure_.block_of(*next->move) == block; ++next) {
        if (!next->is_write) {
          next->move->sources[0] = *reads_.emplace_back(values[next->variable.index()]);
          continue;
        }
        if (!std::exchange(owns_table, true)) values = copy_of(values);
        values[next->variable.index()] = next->move;
      }
      at_end_[block] = values;
    }
  }

  /// The phis were made one after the other, so their ids count them.
  void mark_needed_phis() {
    const size_t first_id = undefined_.id.index() + 1;
    ArenaVector<Instruction*>& pending = reads_;
    while (!pending.empty()) {
      const Instruction& value = *pending.back();
      pending.pop_back();
      if (value.id.index() < first_id || std::exchange(phis_[value.id.index() - first_id].is_needed, true)) continue;
      for (const Source source : value.sources)
        pending.push_back(source.value);
    }
  }

  void rewrite() {
    Rewriter rewriter(shader_);
    undefined_.line = shader_.line;
    rewriter.append(undefined_);
    auto access = accesses_.begin();
    auto phi = phis_.begin();
    for (Instruction* instruction : shader_.body) {
      if (access != accesses_.end() && access->move == instruction) {
        rewriter.replace(*instruction, *instruction->sources[0]);
        ++access;
        continue;
      }
      rewriter.append(*instruction);
      for (; phi != phis_.end() && structure_[phi->block].marker == instruction; ++phi)
        if (phi->is_needed) rewriter.append(*phi->instruction);
    }
    rewriter.commit();
  }

  Shader& shader_;
  std::span<const VariableAccess> accesses_;
  Arena& scratch_;
  const Structure structure_;
  Instruction& undefined_;
  const Values initial_;
  IdTable<BlockId, Values> at_end_;
  /// By a loop's header. Null if it writes nothing.
  IdTable<BlockId, VariableSet*> written_in_loop_;
  ArenaVector<Phi> phis_;
  /// The value that each read finds.
  ArenaVector<Instruction*> reads_;
};

}  // namespace

void promote_variables(Shader& shader, std::span<const VariableAccess> accesses, unsigned variable_count,
                       Arena& scratch) {
  if (!accesses.empty()) Promotion(shader, accesses, variable_count, scratch).run();
}

}  // namespace aco::nir
