// Edits of control flow in the SSA forms.
//
// A region is an if or a loop with the block before it and the block after it: consecutive blocks that are entered
// only through the first, and left only through the last or by a break or a continue. Every edit here melts such runs
// of blocks into one block, which is entered as their first was and left as their last was. So all that surrounds
// them keeps the shape that instruction selection gave it.

#include <algorithm>

#include "bench/reduce/edits.h"
#include "bench/reduce/values.h"
#include "compiler/analysis/dominators.h"
#include "compiler/ir/edges.h"

namespace aco::reduce {
namespace {

struct Run {
  BlockId first;
  BlockId last;

  bool contains(BlockId block) const { return block >= first && block <= last; }
};

BlockId after(BlockId block) { return BlockId(block.index() + 1); }

bool has_lanes(const Block& block) { return is_entry(block) || !block.logical_preds.empty(); }

bool discards(const Instruction* instruction) {
  return instruction->is(Opcode::p_discard_if) || instruction->is(Opcode::p_demote_to_helper) ||
         instruction->is(Opcode::p_exit_early_if_not);
}

/// The block at which all that `head` opens is closed again.
BlockId find_join(const Program& program, BlockId head) {
  BlockId reach = after(head);
  int open_loops = 0;
  for (BlockId id = head; id <= reach && id < program.blocks.next_id(); id = after(id)) {
    const Block& block = program.blocks[id];
    if (id != head) open_loops += block.is(BlockKind::LoopHeader) - block.is(BlockKind::LoopExit);
    if (open_loops < 0) break;
    if (open_loops > 0) reach = std::max(reach, after(id));
    if (id == reach) return id;
    for (const Cfg cfg : both_cfgs)
      for (const BlockId successor : successors(block, cfg))
        if (!program.blocks[successor].is(BlockKind::LoopExit)) reach = std::max(reach, successor);
  }
  return {};
}

bool has_one_entry(const Program& program, Run run) {
  for (BlockId id = after(run.first); id <= run.last; id = after(id))
    for (const Cfg cfg : both_cfgs)
      for (const BlockId pred : predecessors(program.blocks[id], cfg))
        if (!run.contains(pred) || pred == run.last) return false;
  return true;
}

bool has_one_exit(const Program& program, Run run) {
  for (BlockId id = run.first; id < run.last; id = after(id))
    for (const BlockId successor : program.blocks[id].linear_succs)
      if (successor == run.first || !run.contains(successor)) return false;
  return true;
}

/// A branch over code that must not run with no active lane.
bool is_guard(const Program& program, const Block& block) {
  const Instruction* branch = pseudo_branch_of(block);
  return program.form == Form::Selected && branch && branch->reads({reg::exec, 4});
}

/// In the order of their first blocks. Two blocks in a row with nothing between them are a region too.
std::vector<Run> find_regions(const Program& program) {
  std::vector<Run> regions;
  if (!is_ssa(program)) return regions;
  const bool loses_lanes = std::ranges::any_of(program.blocks, [](const Block& block) {
    return block.is(BlockKind::Break) || std::ranges::any_of(block.instructions, discards);
  });
  for (const Block& head : program.blocks) {
    const bool jumps = head.kind.has_any({BlockKind::Break, BlockKind::Continue, BlockKind::ContinueOrBreak});
    if (jumps || head.is(BlockKind::Invert) || (loses_lanes && is_guard(program, head))) continue;
    const Run run{head.id, find_join(program, head.id)};
    if (run.last && has_lanes(head) == has_lanes(program.blocks[run.last]) && has_one_entry(program, run))
      regions.push_back(run);
  }
  return regions;
}

/// What becomes of the code inside a run, and of the phis that join its paths.
enum class Contents : uint8_t { Dropped, KeptWithFirstPath, KeptWithLastPath };

class Melter {
public:
  Melter(Program& program, Contents contents)
      : program_(program), contents_(contents), runs_(program.blocks.size()), uses_(count_uses(program)) {
    for (const Block& block : program.blocks)
      runs_[block.id.index()] = {block.id, block.id};
  }

  /// The runs must not overlap. False if a loop would lose its last way out or back.
  bool melt(std::span<const Run> runs) {
    for (const Run run : runs)
      std::fill(runs_.begin() + run.first.index(), runs_.begin() + run.last.index() + 1, run);
    for (const Run run : runs)
      concatenate(run);
    std::vector<BlockId> order;
    for (Block& block : program_.blocks) {
      if (runs_[block.id.index()].first != block.id) continue;
      const bool had_lanes = has_lanes(block);
      const bool was_header = is_loop_header(block);
      redirect_edges(block, Cfg::Logical);
      redirect_edges(block, Cfg::Linear);
      const bool is_cut_off = block.linear_preds.empty() && !is_entry(block);
      if (is_cut_off || has_lanes(block) != had_lanes || is_loop_header(block) != was_header) return false;
      order.push_back(block.id);
    }
    Arena scratch;
    program_.reorder_blocks(order, scratch);
    return true;
  }

private:
  void concatenate(Run run) {
    Block& head = program_.blocks[run.first];
    std::vector<Instruction*> code;
    for (BlockId id = run.first; id <= run.last; id = after(id)) {
      const Block& block = program_.blocks[id];
      const bool is_dropped = contents_ == Contents::Dropped && id != run.first && id != run.last;
      for (Instruction* instruction : block.instructions) {
        if (instruction->is(Opcode::p_logical_start) && id != run.first) continue;
        if ((instruction->is(Opcode::p_logical_end) || instruction->is_branch()) && id != run.last) continue;
        if (instruction->is_phi() && id != run.first && !is_dropped) instruction = resolve(*instruction, block);
        if (instruction && !is_dropped) code.push_back(instruction);
        if (instruction && is_dropped) orphans_.push_back(instruction);
      }
      if (is_dropped && after(id) == run.last) replace_orphans(run, code);
    }
    head.instructions.assign(code.begin(), code.end());

    constexpr Flags<BlockKind, uint16_t> ways_in = {BlockKind::TopLevel, BlockKind::LoopHeader, BlockKind::LoopExit,
                                                    BlockKind::Merge,    BlockKind::Invert,     BlockKind::Resume};
    const auto leaving = program_.blocks[run.last].kind.without(ways_in);
    head.kind = head.kind.without(head.kind.without(ways_in)) | leaving;
    head.kind.set(BlockKind::Discard, std::ranges::any_of(code, discards));
  }

  /// A value from inside a loop may be read after it without a phi, and then needs a source.
  void replace_orphans(Run run, std::vector<Instruction*>& code) {
    const std::span<Instruction* const> phis = phis_of(program_.blocks[run.last]);
    for (const std::span<Instruction* const> readers : {std::span<Instruction* const>(orphans_), phis})
      for (const Instruction* reader : readers)
        for (const Operand operand : reader->operands())
          if (operand.is_temp()) --uses_[operand.temp().index()];
    for (const Instruction* orphan : orphans_)
      if (Instruction* source = source_for(program_, *orphan, uses_)) code.push_back(source);
    orphans_.clear();
  }

  /// A copy of one of the phi's operands, or else a source.
  Instruction* resolve(const Instruction& phi, const Block& block) {
    const BlockList& preds = predecessors(block, cfg_of(phi));
    const Operand* chosen = nullptr;
    for (size_t i = 0; i < preds.size() && contents_ != Contents::Dropped; ++i) {
      const bool is_usable =
          preds[i] < block.id && !phi.operand(i).is_undefined() && phi.operand(i).bytes() == phi.definition().bytes();
      if (is_usable && (!chosen || contents_ == Contents::KeptWithLastPath)) chosen = &phi.operand(i);
    }
    if (!chosen) return source_for(program_, phi, uses_);
    Instruction& copy = Instruction::create(program_.arena(), Opcode::p_parallelcopy, 1, 1, 0);
    copy.definition() = phi.definition();
    copy.operand(0) = *chosen;
    return &copy;
  }

  /// Only edges from the last block of a run remain.
  void redirect_edges(Block& block, Cfg cfg) {
    BlockList& preds = cfg == Cfg::Logical ? block.logical_preds : block.linear_preds;
    for (size_t i = preds.size(); i-- > 0;) {
      const Run from = runs_[preds[i].index()];
      if (preds[i] == from.last) {
        preds[i] = from.first;
        continue;
      }
      preds.erase(preds.begin() + i);
      for (Instruction* phi : phis_of(block))
        if (cfg_of(*phi) == cfg) phi->remove_operand(i);
    }
  }

  Program& program_;
  Contents contents_;
  /// For each block, the run that it is part of.
  std::vector<Run> runs_;
  std::vector<uint32_t> uses_;
  std::vector<Instruction*> orphans_;
};

bool remove(Program& program, Chunk chunk, unsigned way) {
  const std::vector<Run> regions = find_regions(program);
  std::vector<Run> runs;
  for (const Run region : chunk.of(regions)) {
    if (runs.empty() || region.first > runs.back().last)
      runs.push_back(region);
    else if (region.first == runs.back().last)
      runs.back().last = region.last;
  }
  return Melter(program, static_cast<Contents>(way)).melt(runs);
}

struct Nesting {
  Run outer;
  Run inner;
};

/// Each region that no jump leaves, with the nearest one around it.
std::vector<Nesting> find_nestings(const Program& program) {
  std::vector<Nesting> nestings;
  std::vector<Run> open;
  for (const Run region : find_regions(program)) {
    while (!open.empty() && open.back().last <= region.last)
      open.pop_back();
    if (!open.empty() && has_lanes(program.blocks[region.first]) && has_one_exit(program, region))
      nestings.push_back({open.back(), region});
    open.push_back(region);
  }
  return nestings;
}

/// An if or a loop takes the place of the one around it, whose other code comes to stand before and after it.
bool hoist(Program& program, Chunk chunk, unsigned way) {
  if (chunk.end - chunk.begin > 1) return false;
  const auto [outer, inner] = find_nestings(program)[chunk.begin];
  program.blocks[inner.last].kind.set(BlockKind::TopLevel, program.blocks[outer.last].is(BlockKind::TopLevel));
  const Run runs[] = {{outer.first, inner.first}, {inner.last, outer.last}};
  return Melter(program, way ? Contents::KeptWithLastPath : Contents::KeptWithFirstPath).melt(runs);
}

}  // namespace

const Edit remove_regions{"ifs and loops", [](const Program& program) { return find_regions(program).size(); }, remove,
                          3};
const Edit hoist_regions{"nesting", [](const Program& program) { return find_nestings(program).size(); }, hoist, 2};

}  // namespace aco::reduce
