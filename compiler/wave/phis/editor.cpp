#include "compiler/wave/phis/editor.h"

#include <algorithm>
#include <utility>

#include "compiler/ir/edges.h"
#include "compiler/ir/names.h"

namespace aco::phis {
namespace {

/// Where a logical phi reads its operand: at p_logical_end, or else before the branches.
InstructionList::iterator logical_end_of(Block& block) {
  InstructionList& list = block.instructions;
  const auto marker =
      std::find_if(list.rbegin(), list.rend(), [](const Instruction* each) { return each->is(Opcode::p_logical_end); });
  if (marker != list.rend()) return marker.base() - 1;
  return std::find_if(list.rbegin(), list.rend(), [](const Instruction* each) { return !each->is_branch(); }).base();
}

bool is_logical_scalar_phi(const Instruction* phi) {
  return cfg_of(*phi) == Cfg::Logical && phi->definition().is_sgpr();
}

}  // namespace

Editor::Editor(Program& program, PassContext& context)
    : program_(program),
      context_(context),
      dominators_(program, Cfg::Linear, context.scratch),
      ssa_(program, Cfg::Linear, dominators_, context.scratch),
      loops_(find_loops(program, context.scratch)),
      innermost_loops_(context.scratch, program.blocks.size()),
      origins_(program.temp_count(), context.scratch),
      replacements_(context.scratch, program.temp_count()),
      insertions_(context.scratch) {
  ArenaVector<const Loop*> open(context.scratch);
  auto next = loops_.begin();
  for (const Block& block : program.blocks) {
    while (!open.empty() && !open.back()->contains(block.id))
      open.pop_back();
    if (next != loops_.end() && next->header == block.id) open.push_back(&*next++);
    if (!open.empty()) innermost_loops_[block.id] = open.back();

    for (const Instruction* instruction : block.instructions)
      for (const Definition result : instruction->definitions())
        if (result.is_temp()) origins_[result.temp().index()] = {instruction, block.id};
  }
}

// ---- Values ----

bool Editor::is_available(Operand value, BlockId block) const {
  if (!value.is_value()) return true;
  const BlockId origin = origin_of(value.temp()).block;
  return origin && block && dominators_.dominates(origin, block);
}

Operand Editor::resolve(Operand value) {
  if (!value.is_temp()) return value;
  const auto next_of = [&](TempId temp) {
    return temp.index() < replacements_.size() ? replacements_[temp] : TempId();
  };
  TempId last = value.temp();
  while (next_of(last))
    last = next_of(last);
  for (TempId temp = value.temp(); temp != last;)
    temp = std::exchange(replacements_[temp], last);
  return {last, value.reg_class()};
}

Operand Editor::resolve_constant(Operand value) {
  value = resolve(value);
  const Instruction* origin = origin_of(value.temp()).instruction;
  const bool is_copy = origin && origin->is(Opcode::p_parallelcopy) && origin->operands().size() == 1;
  return is_copy && origin->operand(0).is_constant() && !origin->definition().has_reg() ? origin->operand(0) : value;
}

// ---- Control flow ----

BlockId Editor::common_dominator(BlockId a, BlockId b) const {
  while (a && !dominators_.dominates(a, b))
    a = dominators_.immediate_dominator(a);
  return a;
}

bool Editor::is_in_loop_without(BlockId block, BlockId other) const {
  return innermost_loops_[block] && !innermost_loops_[block]->contains(other);
}

BlockId Editor::leave_loops_without(BlockId block, BlockId other) const {
  while (block && is_in_loop_without(block, other)) {
    const BlockId header = innermost_loops_[block]->header;
    block = dominators_.immediate_dominator(dominators_.dominates(header, block) ? header : block);
  }
  return block;
}

// ---- Changes ----

Instruction& Editor::make(Opcode opcode, Definition result, std::initializer_list<Operand> operands, uint32_t line) {
  const bool writes_scc = is_salu(info_of(opcode).format);
  Instruction& instruction = Instruction::create(program_.arena(), opcode, writes_scc ? 2 : 1, operands.size(), line);
  std::ranges::copy(operands, instruction.operands().begin());
  instruction.definition() = result;
  if (writes_scc) instruction.definition(1) = {program_.add_temp(rc::s1), rc::s1, reg::scc};
  return instruction;
}

void Editor::record(const Instruction& instruction, BlockId block) {
  origins_.resize(program_.temp_count());
  if (const TempId temp = instruction.definition().temp()) origins_[temp.index()] = {&instruction, block};
}

Operand Editor::append(BlockId block, Opcode opcode, RegClass reg_class, std::initializer_list<Operand> operands,
                       uint32_t line) {
  const Definition result(program_.add_temp(reg_class), reg_class);
  Block& host = program_.blocks[block];
  Instruction& instruction = make(opcode, result, operands, line);
  host.instructions.insert(logical_end_of(host), &instruction);
  record(instruction, block);
  return Operand(result);
}

std::span<const SsaBuilder::NewPhi> Editor::finish_variable() {
  const std::span<const SsaBuilder::NewPhi> phis = ssa_.finish();
  for (const auto [block, phi] : phis) {
    check_edges(program_.blocks[block], *phi);
    record(*phi, block);
    insertions_.push_back({block, phi});
  }
  return phis;
}

/// Selection leaves no critical edge in the linear CFG, but a CFG written by hand may have one.
void Editor::check_edges(const Block& block, const Instruction& phi) {
  if (diagnostics().has_errors()) return;
  for (size_t i = 0; i < block.linear_preds.size(); ++i) {
    const Block& pred = program_.blocks[block.linear_preds[i]];
    if (pred.linear_succs.size() < 2 || phi.operand(i).is_undefined()) continue;
    diagnostics().error(phi.location(), "this needs a copy on the linear edge from {} to {}, which is critical",
                        spell(pred), spell(block));
    return;
  }
}

void Editor::replace(BlockId block, const Instruction& phi, Operand value) {
  const Definition result = phi.definition();
  if (result.is_temp() && value.temp() == result.temp()) return;
  if (value.is_temp() && result.is_temp() && !result.has_reg()) {
    replacements_[result.temp()] = value.temp();
    has_replacements_ = true;
  } else {
    replace(block, phi, Opcode::p_parallelcopy, value);
  }
}

void Editor::replace(BlockId block, const Instruction& phi, Opcode opcode, Operand source) {
  Instruction& instruction = make(opcode, phi.definition(), {source}, phi.line());
  record(instruction, block);
  insertions_.push_back({block, &instruction});
}

void Editor::commit() {
  // A counting sort by block, which keeps the order within each.
  IdTable<BlockId, uint32_t> ends(scratch(), program_.blocks.size());
  for (const Insertion& insertion : insertions_)
    ++ends[insertion.block];
  uint32_t total = 0;
  for (uint32_t& end : ends)
    total += std::exchange(end, total);
  const std::span<Insertion> sorted = scratch().make_array<Insertion>(total);
  for (const Insertion& insertion : insertions_)
    sorted[ends[insertion.block]++] = insertion;

  InstructionList head(scratch());
  uint32_t first = 0;
  for (Block& block : program_.blocks) {
    if (first != ends[block.id] || std::ranges::any_of(phis_of(block), is_logical_scalar_phi))
      rebuild_head(block, sorted.subspan(first, ends[block.id] - first), head);
    first = ends[block.id];
  }
  if (has_replacements_) rename_uses();
}

void Editor::rebuild_head(Block& block, std::span<const Insertion> insertions, InstructionList& head) {
  InstructionList& list = block.instructions;
  auto rest = list.begin();
  head.clear();
  for (; rest != list.end() && (*rest)->is_phi(); ++rest)
    if (!is_logical_scalar_phi(*rest)) head.push_back(*rest);
  for (const Insertion& insertion : insertions)
    if (insertion.instruction->is_phi()) head.push_back(insertion.instruction);
  if (rest != list.end() && (*rest)->is(Opcode::p_logical_start)) head.push_back(*rest++);
  for (const Insertion& insertion : insertions)
    if (!insertion.instruction->is_phi()) head.push_back(insertion.instruction);
  list.insert(list.erase(list.begin(), rest), head.begin(), head.end());
}

void Editor::rename_uses() {
  for (Block& block : program_.blocks)
    for (Instruction* instruction : block.instructions)
      for (Operand& operand : instruction->operands())
        if (operand.temp().index() < replacements_.size() && replacements_[operand.temp()])
          operand.set_temp(resolve(operand).temp());
}

}  // namespace aco::phis
