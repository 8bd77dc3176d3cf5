// The rules of control flow.
//
// In the SSA forms, phis depend on the lists of predecessors, so the linear edges must be exactly those of the branches
// and fall-throughs, and branches end their blocks. Later, passes only need every real edge to be listed: Mesa's final
// code keeps edges that are gone, and branches from the middle of blocks.

#include <algorithm>
#include <utility>

#include "compiler/verify/layers.h"

namespace aco::verify {
namespace {

bool ends_part(const Instruction& instruction) {
  return instruction.is(Opcode::p_end_with_regs) || instruction.is(Opcode::p_return);
}

bool never_continues(const Instruction& instruction) {
  return instruction.format() == Format::PseudoBranch || instruction.has(Trait::Terminator) || ends_part(instruction);
}

/// Mesa ends a ray-tracing shader that has no successor by discarding every lane, with no s_endpgm after that.
bool ends_by_discarding(const Block& block) {
  const auto last = std::find_if_not(block.instructions.rbegin(), block.instructions.rend(),
                                     [](const Instruction* each) { return each->is(Opcode::p_logical_end); });
  return last != block.instructions.rend() &&
         ((*last)->is(Opcode::p_discard_if) || (*last)->is(Opcode::p_exit_early_if_not));
}

class CfgChecker {
public:
  CfgChecker(Reporter& reporter, Arena& scratch)
      : reporter_(reporter),
        program_(reporter.program()),
        is_ssa_(program_.form <= Form::Allocated),
        scratch_(scratch),
        marks_(scratch, program_.blocks.size()) {}

  void run() {
    if (!check_lists(Cfg::Logical) || !check_lists(Cfg::Linear)) return;
    for (const Block& block : program_.blocks)
      if (check_entry(block) && check_order(block) && check_markers(block) && check_exits(block) && is_ssa_)
        check_phis(block);
  }

private:
  /// Starts a new, empty set of marked blocks.
  void clear_marks() { ++mark_; }
  bool is_marked(BlockId block) const { return marks_[block] == mark_; }
  void mark_all(const BlockList& blocks) {
    clear_marks();
    for (BlockId block : blocks)
      marks_[block] = mark_;
  }

  // ---- Lists of edges ----

  bool check_lists(Cfg cfg) {
    IdTable<BlockId, uint32_t> seen(scratch_, program_.blocks.size());
    for (const Block& block : program_.blocks) {
      clear_marks();
      for (BlockId pred : predecessors(block, cfg)) {
        if (std::exchange(marks_[pred], mark_) == mark_ && is_ssa_)
          return reporter_.fail(block, "{} lists {} twice as a {} predecessor", spell(block), reporter_.name(pred),
                                name_of(cfg));
        const BlockList& siblings = successors(program_.blocks[pred], cfg);
        if (seen[pred] == siblings.size() || siblings[seen[pred]++] != block.id) return fail_stale(pred, cfg);
      }
    }
    for (const Block& block : program_.blocks)
      if (seen[block.id] != successors(block, cfg).size()) return fail_stale(block.id, cfg);
    return true;
  }

  /// Only a pass can cause this, since the text has no successors.
  bool fail_stale(BlockId block, Cfg cfg) {
    return reporter_.fail(program_.blocks[block], "the {} successors of {} do not mirror the predecessors",
                          name_of(cfg), reporter_.name(block));
  }

  bool check_entry(const Block& block) {
    const bool has_preds = !block.linear_preds.empty() || !block.logical_preds.empty();
    return block.id.index() != 0 || !has_preds ||
           reporter_.fail(block, "{} is the entry, so it cannot have predecessors; put a block before it",
                          spell(block));
  }

  // ---- Inside a block ----

  bool check_order(const Block& block) {
    const Instruction* previous = nullptr;
    for (const Instruction* instruction : block.instructions) {
      if (instruction->is_phi() && previous && !previous->is_phi())
        return reporter_.fail(*instruction, "phis must come first in their block, but this follows {}",
                              previous->name());
      if (instruction->is(Opcode::p_startpgm) && !is_entry(block))
        return reporter_.fail(*instruction, "p_startpgm must be in the entry block");
      if (previous && !may_follow(*previous, *instruction))
        return reporter_.fail(*instruction, "{} follows {}, which must end its block", instruction->name(),
                              previous->name());
      if (!instruction->is(Opcode::p_logical_end) || !previous || !never_continues(*previous)) previous = instruction;
    }
    return block.id.index() != 0 || program_.has_registers() || check_opening(block);
  }

  /// Spill code needs the arguments and the scratch memory, so they are there before any value that it could store.
  bool check_opening(const Block& entry) {
    const auto is_ordinary_vgpr = [](Definition result) { return result.is_temp() && !result.reg_class().is_linear(); };
    const Instruction* first_maker = nullptr;
    for (const Instruction* instruction : entry.instructions) {
      const bool opens = instruction->is(Opcode::p_startpgm) || instruction->is(Opcode::p_init_scratch);
      if (opens && first_maker)
        return reporter_.fail(*instruction, "{} must come before the first value in a VGPR, which {} makes",
                              instruction->name(), first_maker->name());
      if (!opens && !first_maker && std::ranges::any_of(instruction->definitions(), is_ordinary_vgpr))
        first_maker = instruction;
    }
    return true;
  }

  bool may_follow(const Instruction& previous, const Instruction& next) const {
    if (previous.format() == Format::PseudoBranch) return false;
    if (!is_ssa_) return true;
    if (previous.is_branch()) return next.is_branch() && !previous.has(Trait::Terminator);
    // p_return only hands over the registers. The jump back to the caller is an instruction of its own.
    if (previous.is(Opcode::p_return) && next.is(Opcode::s_setpc_b64)) return true;
    return !never_continues(previous) || next.is(Opcode::p_logical_end);
  }

  bool check_markers(const Block& block) {
    if (!is_ssa_) return true;
    const Instruction* start = nullptr;
    const Instruction* end = nullptr;
    for (const Instruction* instruction : block.instructions) {
      const bool is_start = instruction->is(Opcode::p_logical_start);
      if (!is_start && !instruction->is(Opcode::p_logical_end)) continue;
      if (std::exchange(is_start ? start : end, instruction))
        return reporter_.fail(*instruction, "{} has a second {}", spell(block), instruction->name());
      if (!start) return reporter_.fail(*instruction, "p_logical_end has no p_logical_start before it");
    }
    return !start || end || reporter_.fail(*start, "p_logical_start has no p_logical_end after it");
  }

  // ---- Ways out of a block ----

  bool check_exits(const Block& block) {
    const Instruction* last = block.instructions.empty() ? nullptr : block.instructions.back();
    if (last && last->format() == Format::PseudoBranch && !last->branch().targets[0])
      return check_untargeted(block, *last);

    // A successor is marked as listed, and then as taken.
    mark_all(block.linear_succs);
    const uint32_t listed = mark_++;
    const auto take = [&](BlockId target) { return std::exchange(marks_[target], mark_) >= listed; };

    bool continues = true;
    for (const Instruction* instruction : block.instructions) {
      continues = continues && !never_continues(*instruction);
      if (!instruction->is_branch()) continue;
      if (!check_target_count(*instruction)) return false;
      for (BlockId target : instruction->branch().targets)
        if (target && !take(target))
          return reporter_.fail(*instruction, "{} branches to {}, which does not list it as a linear predecessor",
                                spell(block), reporter_.name(target));
    }

    if (const BlockId next(block.id.index() + 1); continues && next == program_.blocks.next_id()) {
      if (!block.is(BlockKind::EndWithRegs) && !ends_by_discarding(block))
        return reporter_.fail(block, "execution runs off the end of {}, the last block; is s_endpgm missing?",
                              spell(block));
    } else if (continues && !take(next)) {
      return reporter_.fail(block, "{} falls through to {}, which does not list it as a linear predecessor",
                            spell(block), reporter_.name(next));
    }
    return !is_ssa_ || check_all_taken(block);
  }

  bool check_all_taken(const Block& block) {
    for (BlockId successor : block.linear_succs)
      if (!is_marked(successor))
        return reporter_.fail(program_.blocks[successor],
                              "{} lists {} as a linear predecessor, but that never leads here",
                              reporter_.name(successor), spell(block));
    return true;
  }

  bool check_target_count(const Instruction& branch) {
    const size_t wanted = branch.is_pseudo() && !branch.is(Opcode::p_branch) ? 2 : 1;
    const BlockId* targets = branch.branch().targets;
    return (targets[0] && static_cast<bool>(targets[1]) == (wanted == 2)) ||
           reporter_.fail(branch, "{} needs {}", branch.name(), counted(wanted, "target"));
  }

  /// After selection the edges imply the targets, and a p_branch with two gets its condition from the exec-mask pass.
  bool check_untargeted(const Block& block, const Instruction& branch) {
    if (program_.form != Form::Selected) return check_target_count(branch);
    const size_t count = block.linear_succs.size();
    const bool is_plain = branch.is(Opcode::p_branch);
    return count == 2 || (is_plain && count == 1) ||
           reporter_.fail(branch, "{} needs {} linear successors, but {} has {}", branch.name(),
                          is_plain ? "1 or 2" : "2", spell(block), count);
  }

  // ---- Phis ----

  void check_phis(const Block& block) {
    if (block.instructions.empty() || !block.instructions[0]->is_phi()) return;
    mark_all(block.linear_preds);
    for (const Instruction* phi : block.instructions) {
      if (!phi->is_phi()) return;
      const Cfg cfg = cfg_of(*phi);
      const BlockList& preds = predecessors(block, cfg);
      if (phi->operands().size() != preds.size()) {
        reporter_.fail(*phi, "{} has {}, but {} has {}", phi->name(), counted(phi->operands().size(), "operand"),
                       spell(block), counted(preds.size(), fmt::format("{} predecessor", name_of(cfg))));
      } else if (check_scalar_phi(block, *phi)) {
        for (size_t i = 0; i < preds.size() && check_phi_edge(block, *phi, i); ++i) {
        }
      }
    }
  }

  /// With explicit exec masks, a scalar has one value for the wave, and so follows the wave's edges.
  bool check_scalar_phi(const Block& block, const Instruction& phi) {
    const bool is_per_lane = program_.form == Form::Selected || phi.definition().is_vgpr();
    return is_per_lane || cfg_of(phi) == Cfg::Linear || block.logical_preds == block.linear_preds ||
           reporter_.fail(phi, "the two CFGs differ at {}, so a phi of SGPRs must be a p_linear_phi", spell(block));
  }

  /// The copy for an operand needs a place that only its edge passes. The block's linear predecessors are marked.
  bool check_phi_edge(const Block& block, const Instruction& phi, size_t index) {
    const Cfg cfg = cfg_of(phi);
    const Block& pred = program_.blocks[predecessors(block, cfg)[index]];
    const Operand source = phi.operand(index);
    if (successors(pred, cfg).size() < 2 || source.is_undefined()) return true;
    if (!program_.has_registers()) {
      if (phi.operands().size() < 2) return true;
    } else {
      // ssa-elim can split an edge that the wave takes as a whole.
      const bool is_uniform = !pred.is(BlockKind::Branch) && is_marked(pred.id) &&
                              (pred.instructions.empty() || !pred.instructions.back()->depends_on_exec());
      if (source.reg() == phi.definition().reg() || phi.definition().is_sgpr() || cfg == Cfg::Linear || is_uniform)
        return true;
    }
    return reporter_.fail(phi, source, "the {} edge from {} to {} is critical, which leaves no place to copy {}",
                          name_of(cfg), spell(pred), spell(block), reporter_.name(source));
  }

  Reporter& reporter_;
  const Program& program_;
  bool is_ssa_;
  Arena& scratch_;
  IdTable<BlockId, uint32_t> marks_;
  uint32_t mark_ = 0;
};

}  // namespace

void check_cfg(Reporter& reporter, Arena& scratch) { CfgChecker(reporter, scratch).run(); }

}  // namespace aco::verify
