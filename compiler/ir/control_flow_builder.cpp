#include "compiler/ir/control_flow_builder.h"

#include <algorithm>
#include <utility>

namespace aco {
namespace {

/// The two markers and the branch of a block.
constexpr size_t framing = 3;

bool precedes_logical_code(const Instruction* instruction) {
  return instruction->is_phi() || instruction->is(Opcode::p_startpgm) || instruction->is(Opcode::p_init_scratch);
}

bool discards(const Instruction* instruction) {
  return instruction->is(Opcode::p_discard_if) || instruction->is(Opcode::p_demote_to_helper);
}

}  // namespace

ControlFlowBuilder::Edges::Edges(Arena& arena) : logical(arena), linear(arena) {
  logical.reserve(2);
  linear.reserve(2);
}

ControlFlowBuilder::ControlFlowBuilder(Program& program) : program_(program) {
  if (program.blocks.empty()) program.add_block();
  current().kind.set(BlockKind::TopLevel);
  current().kind.set(BlockKind::Discard, std::ranges::any_of(current().instructions, discards));
}

ControlFlowBuilder::Construct ControlFlowBuilder::innermost() const {
  const auto scope = std::find_if(scopes_.rbegin(), scopes_.rend(),
                                  [](const Scope& each) { return each.construct != Construct::None; });
  return scope == scopes_.rend() ? Construct::None : scope->construct;
}

void ControlFlowBuilder::append(Instruction& instruction) {
  assert(is_reachable());
  if (!instruction.is_phi()) guard_if_needed();
  current().instructions.push_back(&instruction);
  if (!discards(&instruction)) return;
  current().kind.set(BlockKind::Discard);
  // Elsewhere, a wave that loses its last lane ends.
  if (is_in_loop() || divergent_ifs_) losses_.set(Loss::Discard);
  if (is_in_loop()) loops_.back().has_discard = true;
}

void ControlFlowBuilder::expect(size_t instructions) {
  InstructionList& list = current().instructions;
  list.reserve(list.size() + instructions + instructions / 4 + framing);
}

void ControlFlowBuilder::finish() {
  assert(scopes_.empty());
  InstructionList& list = current().instructions;
  const bool hands_over = !list.empty() && list.back()->is(Opcode::p_end_with_regs);
  Instruction* ending = &make(Opcode::s_endpgm);
  if (hands_over || (!list.empty() && list.back()->has(Trait::Terminator))) {
    ending = list.back();
    list.pop_back();
  }
  add_markers();
  list.push_back(ending);
  current().kind.set(BlockKind::Uniform);
  current().kind.set(BlockKind::EndWithRegs, hands_over);
  current().kind.set(BlockKind::ExportEnd, std::ranges::count(list, Opcode::exp, &Instruction::opcode) != 0);
  program_.link_successors();
}

// ---- Blocks ----

Instruction& ControlFlowBuilder::make(Opcode opcode, size_t operands) const {
  return Instruction::create(program_.arena(), opcode, 0, operands, line_);
}

/// Either predecessor may be none.
void ControlFlowBuilder::start_block(BlockId logical_pred, BlockId linear_pred, Kinds kinds) {
  Block& block = program_.add_block(static_cast<uint32_t>(program_.blocks.size()));
  block.line = line_;
  block.kind = kinds;
  if (logical_pred) block.logical_preds = BlockList(1, logical_pred, program_.arena());
  if (linear_pred) block.linear_preds = BlockList(1, linear_pred, program_.arena());
  flow_ = logical_pred ? Flow::Lanes : Flow::WaveOnly;
}

void ControlFlowBuilder::add_markers() {
  InstructionList& list = current().instructions;
  list.reserve(list.size() + framing);
  list.insert(std::ranges::find_if_not(list, precedes_logical_code), &make(Opcode::p_logical_start));
  list.push_back(&make(Opcode::p_logical_end));
}

BlockId ControlFlowBuilder::end_block(Kinds kinds, const Operand* condition) {
  add_markers();
  Instruction& branch = condition ? make(Opcode::p_cbranch_z, 1) : make(Opcode::p_branch);
  if (condition) branch.operand(0) = *condition;
  current().instructions.push_back(&branch);
  current().kind |= kinds;
  return current().id;
}

/// A block that no lane enters. Most keep an edge of the linear CFG from being critical.
BlockId ControlFlowBuilder::add_linear_block(BlockId pred, Kinds kinds) {
  start_block({}, pred, kinds);
  current().instructions = InstructionList(1, &make(Opcode::p_branch), program_.arena());
  return current().id;
}

void ControlFlowBuilder::end_arm(Edges& join) {
  if (flow_ == Flow::Nobody) return;
  if (flow_ == Flow::Lanes) join.logical.push_back(current().id);
  join.linear.push_back(end_block(BlockKind::Uniform));
}

void ControlFlowBuilder::start_join(Scope& scope, Kinds kinds) {
  flow_ = Flow::Nobody;
  if (scope.join.linear.empty()) return;
  kinds.set(BlockKind::TopLevel, program_.blocks[scope.head].is(BlockKind::TopLevel));
  start_block({}, {}, kinds);
  if (!scope.join.logical.empty()) flow_ = Flow::Lanes;
  current().logical_preds = std::move(scope.join.logical);
  current().linear_preds = std::move(scope.join.linear);
  if (!is_in_loop() && !divergent_ifs_) losses_ = {};
}

ControlFlowBuilder::Scope& ControlFlowBuilder::open(Construct construct, BlockId head) {
  const uint32_t line = construct == Construct::None ? opening_line() : line_;
  Scope& scope = scopes_.emplace_back(program_.arena());
  scope.construct = construct;
  scope.was_divergent = is_divergent_;
  scope.line = line;
  scope.head = head;
  scope.losses_before = std::exchange(losses_, {});
  start_block(head, head);
  return scope;
}

// ---- Guards ----

/// Scalar code runs whatever exec holds, so without a guard it could load from a wild address or loop for ever.
void ControlFlowBuilder::guard_if_needed() {
  if (losses_ == Flags<Loss>()) return;
  end_guard();
  const Operand exec(reg::exec, program_.lane_mask());
  const BlockId head = end_block(BlockKind::Uniform, &exec);
  current().instructions.back()->branch().rarely_taken = true;
  open(Construct::None, head);
}

void ControlFlowBuilder::end_guard() {
  if (scopes_.back().construct != Construct::None) return;
  Scope guard = std::move(scopes_.back());
  scopes_.pop_back();
  end_arm(guard.join);
  guard.join.linear.push_back(add_linear_block(guard.head));
  losses_ |= guard.losses_before;
  start_join(guard, {});
}

// ---- Ifs ----

void ControlFlowBuilder::begin_if(Operand condition) {
  assert(is_reachable());
  guard_if_needed();
  const bool is_divergent = condition.reg() != reg::scc;
  const BlockId head = end_block(is_divergent ? BlockKind::Branch : BlockKind::Uniform, &condition);
  open(Construct::Then, head).is_divergent = is_divergent;
  is_divergent_ |= is_divergent;
  divergent_ifs_ += is_divergent;
}

void ControlFlowBuilder::begin_else() {
  assert(innermost() == Construct::Then);
  end_guard();
  Scope& scope = scopes_.back();
  scope.construct = Construct::Else;
  scope.losses_of_then = std::exchange(losses_, {});
  end_arm(scope.join);
  if (scope.is_divergent) {
    const BlockId bypass = add_linear_block(scope.head);
    scope.invert = add_linear_block(scope.join.linear.back(), BlockKind::Invert);
    current().linear_preds.push_back(bypass);
    scope.join.linear.clear();
  }
  start_block(scope.head, scope.is_divergent ? scope.invert : scope.head);
}

void ControlFlowBuilder::end_if() {
  if (innermost() == Construct::Then) begin_else();
  end_guard();
  Scope scope = std::move(scopes_.back());
  scopes_.pop_back();
  end_arm(scope.join);
  is_divergent_ = scope.was_divergent;
  losses_ |= scope.losses_of_then;
  if (!scope.is_divergent) return start_join(scope, {});

  --divergent_ifs_;
  scope.join.linear.push_back(add_linear_block(scope.invert));
  // A jump that takes the last lane of the body takes the wave along, unless it breaks while others wait to continue.
  if (is_in_loop() && !is_divergent_) {
    losses_.set(Loss::Continue, false);
    if (!loops_.back().has_divergent_continue) losses_.set(Loss::Break, false);
  }
  start_join(scope, BlockKind::Merge);
}

// ---- Loops ----

void ControlFlowBuilder::begin_loop() {
  assert(is_reachable());
  guard_if_needed();
  open(Construct::Loop, end_block({BlockKind::Uniform, BlockKind::LoopPreheader}));
  current().kind.set(BlockKind::LoopHeader);
  loops_.push_back({current().id, Edges(program_.arena())});
  is_divergent_ = false;
}

void ControlFlowBuilder::add_back_edge(BlockId logical, BlockId linear) {
  Block& header = program_.blocks[loops_.back().header];
  if (logical) header.logical_preds.push_back(logical);
  header.linear_preds.push_back(linear);
}

/// The whole wave goes round again. If discards may have taken all its lanes, none would ever break, so it checks.
void ControlFlowBuilder::repeat_or_leave() {
  Loop& loop = loops_.back();
  const BlockId logical = flow_ == Flow::Lanes ? current().id : BlockId();
  if (loop.has_discard) {
    const BlockId last = end_block({BlockKind::Uniform, BlockKind::ContinueOrBreak});
    loop.exit.linear.push_back(add_linear_block(last));
    add_back_edge(logical, add_linear_block(last));
  } else {
    add_back_edge(logical, end_block({BlockKind::Uniform, BlockKind::Continue}));
  }
  flow_ = Flow::Nobody;
}

bool ControlFlowBuilder::end_loop() {
  assert(innermost() == Construct::Loop);
  end_guard();
  if (flow_ != Flow::Nobody) repeat_or_leave();
  Scope scope = std::move(scopes_.back());
  scopes_.pop_back();
  scope.join = std::move(loops_.back().exit);
  const bool has_discard = loops_.back().has_discard;
  loops_.pop_back();
  if (is_in_loop()) loops_.back().has_discard |= has_discard;
  is_divergent_ = scope.was_divergent;
  losses_ = {};
  losses_.set(Loss::Discard, has_discard);
  start_join(scope, BlockKind::LoopExit);
  return is_reachable();
}

void ControlFlowBuilder::emit_break() {
  assert(is_reachable() && is_in_loop());
  end_guard();
  Loop& loop = loops_.back();
  loop.exit.logical.push_back(current().id);
  // Lanes that have continued are still in the loop, so even a uniform condition does not speak for them.
  if (!is_divergent_ && !loop.has_divergent_continue) {
    loop.exit.linear.push_back(end_block({BlockKind::Uniform, BlockKind::Break}));
    flow_ = Flow::Nobody;
    return;
  }
  const BlockId jump = end_block(BlockKind::Break);
  loop.exit.linear.push_back(add_linear_block(jump));
  start_block({}, jump);
  losses_.set(Loss::Break);
}

void ControlFlowBuilder::emit_continue() {
  assert(is_reachable() && is_in_loop());
  end_guard();
  if (!is_divergent_) return repeat_or_leave();
  const BlockId jump = end_block(BlockKind::Continue);
  add_back_edge(jump, add_linear_block(jump));
  start_block({}, jump);
  loops_.back().has_divergent_continue = true;
  losses_.set(Loss::Continue);
}

}  // namespace aco
