// The wave can pass by a definition that every lane must pass: it skips an arm that no lane takes, and leaves a loop
// whose lanes have all been discarded. No lane then reaches the use, so the value is undefined on such a path.

#include "compiler/wave/phis/dominance_repair.h"

#include <algorithm>

#include "compiler/ir/names.h"

namespace aco::phis {
namespace {

bool defines_sgprs(const Block& block) {
  return std::ranges::any_of(block.instructions, [](const Instruction* instruction) {
    return std::ranges::any_of(instruction->definitions(), &Definition::is_sgpr);
  });
}

/// Whether the wave may get to the block past an SGPR's definition that all of the block's lanes have executed.
/// If that holds for no block, the logical dominators of each are linear ones, as far as they define SGPRs.
bool may_bypass_definition(const Editor& editor, const Block& block) {
  if (block.logical_preds.empty()) return false;
  BlockId common;
  for (const BlockId id : block.logical_preds) {
    if (id >= block.id) continue;
    // A predecessor that no lane reaches would hide what the others have in common.
    const Block& pred = editor.program().blocks[id];
    if ((pred.logical_preds.empty() && !is_entry(pred)) || !editor.dominators().is_reachable(id)) return true;
    common = common ? editor.common_dominator(common, id) : id;
    if (!common) return true;
  }
  for (; common && !editor.dominators().dominates(common, block.id);
       common = editor.dominators().immediate_dominator(common))
    if (defines_sgprs(editor.program().blocks[common])) return true;
  return !common;
}

class DominanceRepair {
public:
  explicit DominanceRepair(Editor& editor) : editor_(editor), uses_(editor.scratch()), values_(editor.scratch()) {}

  void run() {
    for (const Block& block : editor_.program().blocks) {
      for (Instruction* instruction : block.instructions) {
        const bool is_phi = instruction->is_phi();
        const std::span<Operand> operands = instruction->operands();
        for (size_t i = 0; i < operands.size(); ++i)
          if (operands[i].is_temp() && operands[i].reg_class().is_sgpr())
            check(operands[i], is_phi ? predecessors(block, cfg_of(*instruction))[i] : block.id, instruction->line());
      }
    }
    for (const TempId value : values_)
      repair(value);
  }

private:
  /// A use that its definition does not dominate, in a linked list of those of one value. Entry 0 ends every list.
  struct Use {
    Operand* operand = nullptr;
    BlockId block;
    uint32_t line = 0;
    uint32_t next = 0;
  };

  void check(Operand& operand, BlockId block, uint32_t line) {
    if (editor_.is_available(operand, block) || !editor_.dominators().is_reachable(block)) return;
    if (uses_.empty()) {
      uses_.emplace_back();
      last_uses_ = {editor_.scratch(), editor_.program().temp_count()};
    }
    uint32_t& last = last_uses_[operand.temp()];
    if (last == 0) values_.push_back(operand.temp());
    uses_.push_back({&operand, block, line, last});
    last = static_cast<uint32_t>(uses_.size() - 1);
  }

  void repair(TempId value) {
    const BlockId origin = editor_.origin_of(value).block;
    const RegClass reg_class = editor_.program().class_of(value);
    // A lane that has left a loop may have passed the definition several iterations ago.
    BlockId scope = editor_.dominators().is_reachable(origin) ? origin : BlockId();
    for (uint32_t use = last_uses_[value]; use != 0; use = uses_[use].next)
      scope = editor_.leave_loops_without(editor_.common_dominator(scope, uses_[use].block), uses_[use].block);

    SsaBuilder& ssa = editor_.ssa();
    ssa.begin(reg_class, scope, uses_[last_uses_[value]].line);
    ssa.define(origin, {value, reg_class});
    for (uint32_t use = last_uses_[value]; use != 0; use = uses_[use].next) {
      const Operand reaching = ssa.value_at_start(uses_[use].block);
      if (reaching.is_temp())
        uses_[use].operand->set_temp(reaching.temp());
      else if (!editor_.diagnostics().has_errors())
        editor_.diagnostics().error(Location{uses_[use].line},
                                    "no path of the linear CFG leads here from {}, which "
                                    "defines an operand",
                                    spell(editor_.program().blocks[origin]));
    }
    editor_.finish_variable();
  }

  Editor& editor_;
  ArenaVector<Use> uses_;
  IdTable<TempId, uint32_t> last_uses_;
  /// In the order of their first such uses.
  ArenaVector<TempId> values_;
};

}  // namespace

void repair_dominance(Editor& editor) {
  const auto is_suspect = [&](const Block& block) { return may_bypass_definition(editor, block); };
  if (std::ranges::any_of(editor.program().blocks, is_suspect)) DominanceRepair(editor).run();
}

}  // namespace aco::phis
