// Makes exec explicit.
//
// Needs: the Selected form. Divergent branches must form the ifs and loops that docs/ir.md shows; uniform ones may form
// any graph between those.
// Leaves: the Masked form. Between a block's logical markers exec holds exactly the lanes that are in the block, every
// branch has targets and tests scc or exec, and discards, p_elect and p_is_helper are scalar arithmetic.
//
// After finding the constructs (exec/structure.h) and the place where helper lanes stop (exec/quad_plan.h), one sweep
// tells `LaneMasks` of each construct, jump and discard in turn. Its state has the same size at any depth, so the pass
// is linear. Masks and phis that turn out to be unused are removed at the end.
//
// An arm that is empty now keeps its exec write, because register allocation may yet put copies there. ssa-elim removes
// the write if the arm stays empty.
#include "compiler/wave/exec_mask.h"

#include <algorithm>

#include "compiler/analysis/dominators.h"
#include "compiler/analysis/wqm.h"
#include "compiler/ir/edges.h"
#include "compiler/ir/jump_threader.h"
#include "compiler/wave/exec/branch_targets.h"
#include "compiler/wave/exec/joins.h"
#include "compiler/wave/exec/lane_masks.h"
#include "compiler/wave/exec/quad_plan.h"

namespace aco {
namespace {

using enum Opcode;

/// The hardware does not set exec for these. The shader takes each stage's lanes from merged_wave_info.
bool is_merged_stage(const Program& program) {
  const HardwareStage stage = program.info.hardware_stage;
  return stage == HardwareStage::NextGenGeometry ||
         (program.target.level() >= Level::Gfx9 &&
          (stage == HardwareStage::Hull || stage == HardwareStage::LegacyGeometry));
}

bool has_only_full_waves(const Program& program) {
  const unsigned invocations = program.info.workgroup_size();
  return program.info.hardware_stage == HardwareStage::Compute && !program.info.follows_part() && invocations != 0 &&
         invocations % (8 * program.target.lane_mask_bytes()) == 0;
}

bool is_marker_or_branch(const Instruction* instruction) {
  return instruction->is(p_logical_start) || instruction->is(p_logical_end) || instruction->is(p_branch);
}

/// Whether running the block with no lane is harmless, and cheaper than a branch around it.
bool is_too_short_to_skip(const Block& block) {
  constexpr size_t most_instructions = 10;
  return block.instructions.size() <= most_instructions &&
         std::ranges::all_of(block.instructions, [](const Instruction* instruction) {
           const CostClass cost = instruction->info().cost;
           const bool only_computes = (cost == CostClass::Salu || cost == CostClass::Valu) &&
                                      instruction->format() != Format::Sopp && !instruction->definitions().empty();
           return is_marker_or_branch(instruction) || instruction->is(p_parallelcopy) ||
                  instruction->is(p_create_vector) || only_computes;
         });
}

/// Where the code for entering a block goes.
size_t end_of_preamble(const Block& block) {
  const InstructionList& list = block.instructions;
  auto position = is_entry(block) ? std::ranges::find(list, p_startpgm, &Instruction::opcode) : list.end();
  position = position == list.end() ? list.begin() : position + 1;
  while (position != list.end() && ((*position)->is_phi() || (*position)->is(p_end_linear_vgpr)))
    ++position;
  return static_cast<size_t>(position - list.begin());
}

class ExecMaskInserter {
public:
  ExecMaskInserter(Program& program, PassContext& context, const LaneSurvey& survey,
                   const DivergentStructure& structure)
      : program_(program),
        context_(context),
        survey_(survey),
        structure_(structure),
        plan_(plan_quads(program, survey, structure, context.scratch)),
        builder_(program, context.scratch),
        masks_(builder_, survey, context.scratch),
        joins_(program, builder_, survey.discards, !structure.loops.empty(), context.scratch),
        is_dropped_(context.scratch, program.blocks.size()) {}

  void run() {
    program_.info.needs_wqm = plan_.runs_helpers;
    for (Block& block : program_.blocks)
      if (!is_dropped_[block.id] && !rewrite(block)) return;
    builder_.finish();
    if (has_dropped_blocks_) remove_dropped_blocks();
  }

private:
  using Instructions = std::span<Instruction* const>;

  FlowRole role_of(BlockId block) const { return structure_.roles[block]; }
  bool needs_exec(const Block& block) const { return block.id < survey_.idle_tail; }
  void append(Instructions instructions) {
    if (!instructions.empty()) builder_.list().insert(builder_.list().end(), instructions.begin(), instructions.end());
  }

  bool rewrite(Block& block) {
    Instruction* branch = pseudo_branch_of(block);
    const Instructions all = Instructions(block.instructions).first(block.instructions.size() - (branch ? 1 : 0));
    const size_t preamble = end_of_preamble(block);
    builder_.start(block);
    builder_.set_line(block.line);

    joins_.join_forward_edges(block, masks_);
    if (is_loop_header(block)) {
      begin_loops(block);
      joins_.expect_back_edges(block, masks_);
    }
    append(all.first(preamble));
    enter(block);

    if (survey_.has_lane_control[block.id] || (masks_.runs_helpers() && plan_.needs_exact)) {
      if (!rewrite_instructions(block, all, preamble)) return false;
    } else if (builder_.list().size() == preamble && role_of(block.id) == FlowRole::Uniform) {
      builder_.list().clear();  // The block stays as it is.
      return leave(block);
    } else {
      append(all.subspan(preamble));
    }
    if (branch) {
      builder_.set_origin(*branch);
      rewrite_branch(block, *branch);
    }
    builder_.commit(block);
    return leave(block);
  }

  // ---- The start of a block ----

  void enter(const Block& block) {
    if (is_entry(block)) start_program();
    const bool stops_helpers = plan_.end_block == block.id && plan_.end_index == 0 && masks_.runs_helpers();
    restored_ = {};
    if (masks_.innermost_end() == block.id && role_of(block.id) != FlowRole::Invert) {
      const Operand mask = masks_.end_construct(needs_exec(block) && !stops_helpers);
      if (!survey_.has_lane_control[block.id] && plan_.end_block != block.id) restored_ = mask;
    }
    if (stops_helpers) masks_.stop_helpers(needs_exec(block));
    if (follows_jump(block)) deactivate_lanes_that_jumped(block);

    if (!is_loop_header(block))
      begin_loops(block);
    else if (const DivergentLoop* loop = masks_.loop(); loop && loop->start == block.id && loop->has_continue)
      builder_.set_exec(masks_.current.looping);
  }

  void start_program() {
    const bool is_merged = is_merged_stage(program_);
    if (is_merged) builder_.set_exec(builder_.all_lanes());
    const bool stays_known =
        !survey_.exec_write && std::ranges::none_of(program_.blocks.begin() + 1, program_.blocks.end(), is_entry);
    masks_.current = {};
    if (plan_.runs_helpers)
      masks_.start_helpers(plan_.needs_exact || survey_.asks_for_helpers);
    else if (stays_known && (is_merged || has_only_full_waves(program_)))
      masks_.current.alive = builder_.all_lanes();
  }

  Operand lanes_entering_loop(const Block& start) {
    if (const Operand known = masks_.known_exec(); !known.is_undefined()) return known;
    if (!is_loop_header(start)) return builder_.save_exec();
    Block& preheader = program_.blocks[std::ranges::min(start.linear_preds)];
    const bool can_reuse = !restored_.is_undefined() && preheader.id.index() + 1 == start.id.index() &&
                           role_of(preheader.id) == FlowRole::Uniform;
    return can_reuse ? restored_ : builder_.save_exec_at_end(preheader);
  }

  void begin_loops(const Block& block) {
    for (; next_loop_ < structure_.loops.size() && structure_.loops[next_loop_].start == block.id; ++next_loop_)
      masks_.begin_loop(structure_.loops[next_loop_], lanes_entering_loop(block));
  }

  bool follows_jump(const Block& block) const {
    return block.id.index() != 0 && role_of(BlockId(block.id.index() - 1)) == FlowRole::WayOut;
  }

  /// Whether the block does nothing but lead to the end of the innermost arm.
  bool only_ends_arm(const Block& block) const {
    return !masks_.loop() && block.linear_succs.size() == 1 && block.linear_succs.front() == masks_.innermost_end() &&
           std::ranges::all_of(block.instructions, is_marker_or_branch);
  }

  /// The end of an arm takes no notice of lanes that have jumped, so they may stay in exec until there.
  void deactivate_lanes_that_jumped(const Block& block) {
    const bool has_ended_if = short_break_.index() + 2 == block.id.index() && short_break_;
    if (!has_ended_if && !only_ends_arm(block)) builder_.set_exec(builder_.no_lanes());
  }

  // ---- Instructions ----

  bool rewrite_instructions(const Block& block, Instructions all, size_t first) {
    const bool may_stop_helpers = plan_.end_block == block.id;
    for (size_t index = first; index < all.size(); ++index) {
      Instruction& instruction = *all[index];
      builder_.set_origin(instruction);
      const bool is_discard = instruction.is(p_discard_if) || instruction.is(p_demote_to_helper);
      if (may_stop_helpers && index == plan_.end_index && masks_.runs_helpers()) {
        if (is_discard) {
          masks_.discard_and_stop_helpers(mask_operand(instruction.operand(0)));
          continue;
        }
        masks_.stop_helpers(true);
      }
      if (is_discard)
        discard(instruction, all.first(index));
      else if (!rewrite_instruction(instruction))
        return false;
    }
    if (may_stop_helpers && masks_.runs_helpers()) masks_.stop_helpers(true);
    return true;
  }

  /// A lane mask, free to be in any register.
  Operand mask_operand(Operand mask) const {
    if (mask.is_constant()) return Operand::constant(mask.bits64(), program_.target.lane_mask_bytes());
    if (mask.is_undefined()) return builder_.no_lanes();
    return mask.is_temp() ? Operand(mask.temp(), mask.reg_class()) : mask;
  }

  /// Whether one of the last few instructions made the mask from the active lanes alone.
  bool is_within_exec(Operand mask, Instructions before) const {
    constexpr size_t reach = 8;
    for (const Instruction* instruction : before.last(std::min(before.size(), reach))) {
      if (!mask.is_temp() || instruction->definitions().empty() || instruction->definition().temp() != mask.temp())
        continue;
      return instruction->format() == Format::Vopc ||
             (instruction->is(for_lane_mask(program_.target, s_and_b64, s_and_b32)) &&
              instruction->reads(builder_.exec().range()));
    }
    return false;
  }

  void discard(const Instruction& instruction, Instructions before) {
    const Operand condition = mask_operand(instruction.operand(0));
    const bool takes_all = builder_.is_same(condition, builder_.all_lanes()) && !condition.is_literal();
    masks_.discard(takes_all ? builder_.exec() : condition, takes_all || is_within_exec(condition, before),
                   instruction.is(p_demote_to_helper));
  }

  void elect(Definition result) {
    const Target& target = program_.target;
    if (builder_.is_same(masks_.known_exec(), builder_.all_lanes()) && masks_.is_outermost()) {
      builder_.emit(p_parallelcopy, {result}, {Operand::constant(1, result.bytes())});
      return;
    }
    const Definition first_lane(program_.add_temp(rc::s1), rc::s1);
    builder_.emit(for_lane_mask(target, s_ff1_i32_b64, s_ff1_i32_b32), {first_lane}, {builder_.exec()});
    builder_.emit(for_lane_mask(target, s_bfm_b64, s_bfm_b32), {result}, {Operand::constant(1), Operand(first_lane)});
  }

  bool rewrite_instruction(Instruction& instruction) {
    switch (instruction.opcode()) {
    case p_end_wqm: return true;
    case p_elect: elect(instruction.definition()); return true;
    case p_is_helper:
      if (masks_.runs_helpers())
        builder_.compute_into(instruction.definition(), MaskOp::AndNot, builder_.exec(), masks_.current.live);
      else
        builder_.emit(p_parallelcopy, {instruction.definition()}, {builder_.no_lanes()});
      return true;
    case p_exit_early_if_not: {
      Operand condition = instruction.operand(0);
      if (is_divergent_branch(instruction))
        condition = builder_.compute(MaskOp::And, mask_operand(condition), mask_operand(condition)).any;
      builder_.emit_needed(p_exit_early_if_not, {}, {condition});
      return true;
    }
    default: break;
    }
    if (writes_exec_itself(instruction) && (!masks_.is_outermost() || masks_.runs_helpers())) {
      context_.diagnostics.error(instruction.location(), "{} cannot write exec {}", instruction.name(),
                                 masks_.is_outermost() ? "while helper lanes run" : "in divergent control flow");
      return false;
    }
    if (!masks_.runs_helpers() || !plan_.needs_exact || !needs_exact_mask(instruction)) {
      builder_.append(instruction);
      return true;
    }
    const Operand suspended = masks_.suspend_helpers();
    builder_.append(instruction);
    if (!hands_over(instruction)) masks_.resume_helpers(suspended);
    return true;
  }

  // ---- The end of a block ----

  /// Takes the second successor if the condition is not zero.
  void branch_on(const Block& block, Operand condition) {
    builder_.emit_needed(p_cbranch_nz, {}, {condition}).branch().targets[0] = block.linear_succs.back();
    builder_.list().back()->branch().targets[1] = block.linear_succs.front();
  }

  /// Passes over the arm that follows if it has no lane.
  BranchFields& skip_arm_if_empty(const Block& block, const Instruction& branch) {
    BranchFields& fields = builder_.emit(p_cbranch_z, {}, {builder_.exec()}).branch();
    fields = branch.branch();
    fields.targets[0] = block.linear_succs.back();
    fields.targets[1] = block.linear_succs.front();
    return fields;
  }

  void rewrite_branch(Block& block, Instruction& branch) {
    switch (role_of(block.id)) {
    case FlowRole::If: return begin_if(block, branch);
    case FlowRole::Invert: return begin_else(block, branch);
    case FlowRole::Break:
      return branch_on(block, block.id == short_break_ ? masks_.break_and_end_if() : masks_.break_out());
    case FlowRole::Continue: return branch_on(block, masks_.continue_loop());
    case FlowRole::ContinueOrBreak: return continue_or_break(block);
    case FlowRole::Uniform:
    case FlowRole::WayOut: builder_.append(branch);
    }
  }

  /// `if (c) break` needs no way around its arm, and then no more than to take the arm's lanes out of exec.
  bool is_short_break(const Block& head) const {
    const Block& arm = program_.blocks[head.linear_succs.front()];
    const BlockId after_jump(arm.id.index() + 2);
    return role_of(arm.id) == FlowRole::Break && after_jump.index() + 1 == head.linear_succs.back().index() &&
           masks_.if_spans_loop() && !survey_.has_lane_control[arm.id] && is_too_short_to_skip(arm) &&
           only_ends_arm(program_.blocks[after_jump]);
  }

  void begin_if(Block& block, Instruction& branch) {
    const Operand condition = mask_operand(branch.operand(0));
    // After an s_and_saveexec, `opt-postra` can make a whole break one instruction.
    const bool may_break = role_of(block.linear_succs.front()) == FlowRole::Break;
    const bool reuses_restored = !may_break && !follows_jump(block) && !is_loop_header(block);
    const bool keeps_exec = !survey_.has_lane_control[block.id] && plan_.end_block != block.id;
    masks_.begin_if(condition, end_of_arm(block), reuses_restored ? restored_ : Operand(),
                    keeps_exec && is_within_exec(condition, block.instructions));
    if (!is_short_break(block)) {
      skip_arm_if_empty(block, branch);
      return;
    }
    short_break_ = block.linear_succs.front();
    drop_bypass(block, branch);
  }

  void begin_else(Block& block, Instruction& branch) {
    // After a short break the if has ended already, and the lanes that stayed are at least one.
    if (masks_.innermost_end() != block.id) return drop_bypass(block, branch);
    // If no lane gets from the first arm to the merge block, the second arm's lanes are all that will go on.
    const Block& merge = program_.blocks[end_of_arm(block)];
    if (std::ranges::any_of(merge.logical_preds, [&](BlockId pred) { return pred < block.id; }))
      masks_.begin_else(merge.id, needs_exec(block));
    else
      masks_.end_construct(needs_exec(block));
    skip_arm_if_empty(block, branch);
  }

  void continue_or_break(const Block& block) {
    const DivergentLoop* loop = masks_.loop();
    const BlockId header = program_.blocks[block.linear_succs.back()].linear_succs.front();
    if (!loop || loop->start != header || !masks_.current.has_continued) return branch_on(block, builder_.exec());
    builder_.set_exec(masks_.current.looping);
    masks_.current.has_continued = false;
    branch_on(block, builder_.exec());
  }

  bool leave(const Block& block) {
    const DivergentLoop* loop = masks_.loop();
    const auto leads_to = [&](BlockId target) { return std::ranges::count(block.linear_succs, target) != 0; };
    const bool is_way_out = role_of(block.id) == FlowRole::WayOut;
    const bool leaves_lanes_behind = loop && !is_way_out && masks_.current.has_continued && leads_to(loop->exit);
    if (!leaves_lanes_behind && joins_.leave(block, masks_.current, is_way_out || (loop && leads_to(loop->start))))
      return true;
    const Instruction* branch = pseudo_branch_of(block);
    context_.diagnostics.error(branch ? branch->location() : Location{block.line},
                               "this uniform branch would lose the lanes that wait after a divergent continue");
    return false;
  }

  // ---- Ways around arms that are never taken ----

  void drop_bypass(const Block& head, Instruction& branch) {
    make_unconditional(branch, head.linear_succs.front());
    builder_.append(branch);
    const BlockId bypass = head.linear_succs.back();
    is_dropped_[bypass] = has_dropped_blocks_ = true;
    Block& join = program_.blocks[end_of_arm(head)];
    const auto edge = std::ranges::find(join.linear_preds, bypass);
    for (Instruction* phi : phis_of(join))
      if (phi->is(p_linear_phi)) phi->remove_operand(static_cast<size_t>(edge - join.linear_preds.begin()));
    join.linear_preds.erase(edge);
  }

  void remove_dropped_blocks() {
    BlockList order(context_.scratch);
    order.reserve(program_.blocks.size());
    for (const Block& block : program_.blocks)
      if (!is_dropped_[block.id]) order.push_back(block.id);
    program_.reorder_blocks(order, context_.scratch);
  }

  Program& program_;
  PassContext& context_;
  const LaneSurvey& survey_;
  const DivergentStructure& structure_;
  const QuadPlan plan_;
  MaskBuilder builder_;
  LaneMasks masks_;
  MaskJoins joins_;
  IdTable<BlockId, bool> is_dropped_;
  bool has_dropped_blocks_ = false;
  size_t next_loop_ = 0;
  /// The arm of the latest `if (c) break`.
  BlockId short_break_;
  /// The mask that the latest block copied to exec at its start, if exec still equals it at its end.
  Operand restored_;
};

}  // namespace

void insert_exec_masks(Program& program, PassContext& context) {
  give_branches_targets(program);
  split_critical_edges(program, context.scratch);
  DivergentStructure structure(program, context.scratch);
  if (!find_divergent_structure(program, context, structure)) return;
  const LaneSurvey survey(program, context.scratch);
  ExecMaskInserter(program, context, survey, structure).run();
}

}  // namespace aco
