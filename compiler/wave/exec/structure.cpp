// Three sweeps. The first recognises each divergent branch by the blocks around it. The second, backward, finds for
// each exit of a divergent loop the smallest range of blocks before it that is entered only at its start. The third
// checks that arms and loops nest, that no other edge crosses their borders, and that lanes go where the wave goes.
#include "compiler/wave/exec/structure.h"

#include <algorithm>
#include <optional>

#include "compiler/analysis/dominators.h"
#include "compiler/ir/edges.h"
#include "compiler/ir/names.h"
#include "compiler/wave/exec/branch_targets.h"

namespace aco {
namespace {

BlockId after(BlockId block) { return BlockId(block.index() + 1); }

bool is_list(const BlockList& list, std::initializer_list<BlockId> wanted) { return std::ranges::equal(list, wanted); }

/// Whether no lane enters the block, and nothing in it depends on exec.
bool is_for_wave_only(const Block& block) {
  return block.logical_preds.empty() && !is_entry(block) &&
         std::ranges::all_of(block.instructions, [](const Instruction* instruction) {
           return instruction->is_phi() || instruction->is_branch() ||
                  (!instruction->depends_on_exec() && !instruction->writes_exec() &&
                   !instruction->is(Opcode::p_discard_if) && !instruction->is(Opcode::p_demote_to_helper));
         });
}

class StructureFinder {
public:
  StructureFinder(const Program& program, PassContext& context, DivergentStructure& structure)
      : program_(program),
        context_(context),
        roles_(structure.roles),
        structure_(structure),
        places_(context.scratch, program.blocks.size() + 1),
        regions_(context.scratch) {}

  bool run() {
    const auto for_all_blocks = [&](bool (StructureFinder::*step)(const Block&)) {
      return std::ranges::all_of(program_.blocks, [&](const Block& block) { return (this->*step)(block); });
    };
    if (!for_all_blocks(&StructureFinder::classify)) return false;
    if (has_jumps_) find_loops();
    regions_.push_back({.end = after(program_.blocks.next_id())});
    return for_all_blocks(&StructureFinder::place) && for_all_blocks(&StructureFinder::check_wave_edges) &&
           for_all_blocks(&StructureFinder::check_lane_edges);
  }

private:
  /// The whole program, which is the first, an arm of a divergent if, or a divergent loop.
  struct Region {
    uint32_t parent = 0;
    BlockId end;
    /// The innermost loop, which may be the region itself.
    DivergentLoop* loop = nullptr;
  };

  struct Place {
    uint32_t region = 0;
    /// Where forward edges into the block must come from.
    uint32_t entered_from = 0;
    /// If a divergent loop ends before the block: a block that it includes.
    BlockId loop_member;
    bool ends_region = false;
  };

  template <typename... Args>
  bool fail(const Block& block, fmt::format_string<Args...> text, const Args&... args) {
    const Instruction* branch = pseudo_branch_of(block);
    const Location location = branch && branch->line() ? branch->location() : Location{block.line};
    context_.diagnostics.report(Severity::Error, location, text, fmt::make_format_args(args...));
    return false;
  }
  std::string name(BlockId block) const { return spell(program_.blocks[block]); }

  // ---- Shapes ----

  bool is_entered_only_from(BlockId block, const Block& pred) const {
    return is_list(program_.blocks[block].linear_preds, {pred.id});
  }

  /// Where a block leads that only passes the wave on from `pred`, or none if it is not such a block.
  BlockId passes_on_to(BlockId id, const Block& pred) const {
    const Block& block = program_.blocks[id];
    const bool passes_on = is_entered_only_from(id, pred) && block.linear_succs.size() == 1 && is_for_wave_only(block);
    return passes_on ? block.linear_succs.front() : BlockId();
  }

  /// Whether an arm follows the block, and then a block by which the wave can pass over the arm.
  bool starts_arm(const Block& head) const {
    if (head.linear_succs.size() != 2) return false;
    const BlockId arm = head.linear_succs.front();
    const BlockId bypass = head.linear_succs.back();
    return arm == after(head.id) && is_entered_only_from(arm, head) && passes_on_to(bypass, head) == after(bypass);
  }

  bool has_shape_of_if(const Block& head, const Instruction& branch) const {
    if (!starts_arm(head) || target_if_set(branch) != after(head.id)) return false;
    const Block& invert = program_.blocks[end_of_arm(head)];
    const Instruction* inversion = pseudo_branch_of(invert);
    return inversion && inversion->is(Opcode::p_branch) && is_for_wave_only(invert) && starts_arm(invert) &&
           is_list(head.logical_succs, {after(head.id), after(invert.id)});
  }

  bool classify(const Block& block) {
    const Instruction* branch = pseudo_branch_of(block);
    if (!branch) {
      return block.linear_succs.size() < 2 || fail(block, "{} must end in a pseudo-branch", name(block.id));
    }
    if (is_divergent_branch(*branch)) {
      if (!has_shape_of_if(block, *branch))
        return fail(block,
                    "lanes may part ways at this branch, but the blocks after it do not form a divergent if; "
                    "write 'if %condition {{ ... }}', or branch on scc");
      roles_[block.id] = FlowRole::If;
      roles_[end_of_arm(block)] = FlowRole::Invert;
      return true;
    }
    const bool is_jump = branch->is(Opcode::p_branch) && block.linear_succs.size() == 2;
    return !is_jump || roles_[block.id] == FlowRole::Invert || classify_jump(block);
  }

  bool classify_jump(const Block& block) {
    const BlockId way_out = block.linear_succs.front();
    const BlockId way_on = block.linear_succs.back();
    const BlockId target = passes_on_to(way_out, block);
    if (!target || way_out != after(block.id) || way_on != after(way_out) || target == way_on ||
        !is_entered_only_from(way_on, block) || !program_.blocks[way_on].logical_preds.empty())
      return fail(block,
                  "{} has two successors and no condition, but is not the invert block of a divergent if, a "
                  "divergent break or continue, or a continue_or_break",
                  name(block.id));

    const BlockId header = passes_on_to(way_on, block);
    if (target > block.id && header && header <= block.id && !is_list(block.logical_succs, {target})) {
      roles_[block.id] = FlowRole::ContinueOrBreak;
      return true;
    }
    const bool is_break = target > block.id;
    roles_[block.id] = is_break ? FlowRole::Break : FlowRole::Continue;
    roles_[way_out] = FlowRole::WayOut;
    has_jumps_ = true;
    if (is_break) places_[target].loop_member = block.id;
    return true;
  }

  // ---- Loops ----

  /// A loop with a divergent continue reaches as far as its last back edge, whether or not lanes break out of it.
  void mark_ends_of_continued_loops() {
    const auto is_way_out = [&](BlockId pred) { return roles_[pred] == FlowRole::WayOut; };
    for (const Block& block : program_.blocks) {
      const auto continues = [&](BlockId pred) { return pred > block.id && is_way_out(pred); };
      if (std::ranges::any_of(block.linear_preds, continues))
        places_[after(std::ranges::max(block.linear_preds))].loop_member = block.id;
    }
  }

  void find_loops() {
    mark_ends_of_continued_loops();
    ArenaVector<DivergentLoop> open(context_.scratch);
    const auto include = [&](const BlockList& blocks) {
      for (const BlockId block : blocks)
        open.back().start = std::min(open.back().start, block);
    };
    if (const BlockId member = places_[program_.blocks.next_id()].loop_member)
      open.push_back({member, program_.blocks.next_id()});

    for (auto block = program_.blocks.rbegin(); block != program_.blocks.rend(); ++block) {
      if (!open.empty()) include(block->linear_succs);
      while (!open.empty() && open.back().start == block->id) {
        structure_.loops.push_back(open.back());
        open.pop_back();
        if (!open.empty()) open.back().start = std::min(open.back().start, block->id);
      }
      if (!open.empty()) {
        include(block->linear_preds);
        include(block->logical_preds);
      }
      if (const BlockId member = places_[block->id].loop_member) {
        open.push_back({member, block->id});
        include(block->linear_preds);
      }
    }
    std::ranges::reverse(structure_.loops);
  }

  // ---- Nesting ----

  bool open_region(const Block& block, BlockId end, DivergentLoop* loop) {
    if (end >= regions_[current_].end)
      return fail(block, "the divergent {} at {} does not end inside the construct around it", loop ? "loop" : "if",
                  name(block.id));
    regions_.push_back({current_, end, loop ? loop : regions_[current_].loop});
    current_ = static_cast<uint32_t>(regions_.size() - 1);
    return true;
  }

  bool place(const Block& block) {
    Place& place = places_[block.id];
    place.entered_from = current_;
    place.ends_region = regions_[current_].end == block.id;
    if (place.ends_region) current_ = regions_[current_].parent;
    if (block.is(BlockKind::Resume) && (current_ != 0 || !block.linear_preds.empty()))
      return fail(block, "{} is an entry, so it cannot be inside other control flow", name(block.id));

    for (; next_loop_ < structure_.loops.size() && structure_.loops[next_loop_].start == block.id; ++next_loop_) {
      const auto is_earlier = [&](BlockId pred) { return pred < block.id; };
      if (roles_[block.id] == FlowRole::Invert ||
          (is_loop_header(block) && std::ranges::count_if(block.linear_preds, is_earlier) != 1))
        return fail(block, "the divergent loop at {} must be entered from exactly one block", name(block.id));
      if (!open_region(block, structure_.loops[next_loop_].exit, &structure_.loops[next_loop_])) return false;
    }
    place.region = current_;

    for (const BlockId pred : block.linear_preds)
      if (pred >= block.id) passed_over_until_ = std::max(passed_over_until_, after(pred));
    structure_.is_top_level[block.id] =
        current_ == 0 && passed_over_until_ <= block.id && roles_[block.id] != FlowRole::Invert;
    if (!block.linear_succs.empty()) passed_over_until_ = std::max(passed_over_until_, block.linear_succs.back());

    const bool is_head = roles_[block.id] == FlowRole::If || roles_[block.id] == FlowRole::Invert;
    return !is_head || open_region(block, end_of_arm(block), nullptr);
  }

  bool check_way_out(const Block& block) {
    const Block& jump = program_.blocks[block.linear_preds.front()];
    const BlockId target = block.linear_succs.front();
    DivergentLoop* loop = regions_[places_[block.id].region].loop;
    const bool is_break = roles_[jump.id] == FlowRole::Break;
    if (!loop || (is_break ? loop->exit != target : regions_[places_[target].region].loop != loop) ||
        (!is_break && (loop->start != target || places_[target].ends_region)))
      return fail(jump,
                  "a divergent jump must lead to the start or the exit of the innermost loop, but this leads to {}",
                  name(target));
    (is_break ? loop->has_break : loop->has_continue) = true;
    return true;
  }

  bool check_wave_edges(const Block& block) {
    if (roles_[block.id] == FlowRole::If || roles_[block.id] == FlowRole::Invert) return true;
    if (roles_[block.id] == FlowRole::WayOut) return check_way_out(block);
    const uint32_t region = places_[block.id].region;
    for (const BlockId successor : block.linear_succs) {
      const Place& place = places_[successor];
      if (successor > block.id ? place.entered_from != region : place.region != region || place.ends_region)
        return fail(block, "the uniform edge from {} to {} crosses the border of a divergent if or loop",
                    name(block.id), name(successor));
    }
    return true;
  }

  // ---- The logical CFG ----

  bool lanes_follow_wave(const Block& block) const {
    const auto beyond = [&](BlockId next) { return program_.blocks[next].linear_succs.front(); };
    switch (roles_[block.id]) {
    case FlowRole::Break:
    case FlowRole::Continue: return is_list(block.logical_succs, {beyond(block.linear_succs.front())});
    case FlowRole::ContinueOrBreak: return is_list(block.logical_succs, {beyond(block.linear_succs.back())});
    case FlowRole::Uniform: break;
    default: return true;
    }
    if (block.logical_succs == block.linear_succs) return true;
    if (block.linear_succs.size() == 1) {
      const Block& next = program_.blocks[block.linear_succs.front()];
      return roles_[next.id] == FlowRole::Invert && is_list(block.logical_succs, {end_of_arm(next)});
    }
    // No lane takes the way for an empty exec.
    const Instruction* branch = pseudo_branch_of(block);
    return branch && branch->operand(0).reg() == reg::exec && is_list(block.logical_succs, {target_if_set(*branch)});
  }

  bool check_lane_edges(const Block& block) {
    if ((block.logical_preds.empty() && !is_entry(block)) || lanes_follow_wave(block)) return true;
    if (!logical_) logical_.emplace(program_, Cfg::Logical, context_.scratch);
    return !logical_->is_reachable(block.id) ||
           fail(block, "the logical successors of {} are not where its branch takes the lanes", name(block.id));
  }

  const Program& program_;
  PassContext& context_;
  IdTable<BlockId, FlowRole>& roles_;
  DivergentStructure& structure_;
  /// With one more for the program's end.
  IdTable<BlockId, Place> places_;
  ArenaVector<Region> regions_;
  std::optional<Dominators> logical_;
  bool has_jumps_ = false;
  uint32_t current_ = 0;
  size_t next_loop_ = 0;
  BlockId passed_over_until_;
};

}  // namespace

bool find_divergent_structure(const Program& program, PassContext& context, DivergentStructure& structure) {
  return StructureFinder(program, context, structure).run();
}

}  // namespace aco
