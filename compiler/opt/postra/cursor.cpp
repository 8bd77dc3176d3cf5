#include "compiler/opt/postra/cursor.h"

#include <algorithm>

#include "compiler/analysis/effects.h"
#include "compiler/ir/opcode_set.h"

namespace aco::postra {
namespace {

using enum Opcode;

/// The pseudo-instructions whose lowering changes only their results, and scalars that are dead by then. Others, such
/// as reductions, also work in their operands and in exec.
constexpr OpcodeSet transparent{p_parallelcopy, p_create_vector, p_split_vector, p_extract_vector, p_extract,
                                p_insert,       p_as_uniform,    p_phi,          p_linear_phi,     p_logical_start,
                                p_unit_test,    p_reload,        p_spill,        p_end_wqm,        p_startpgm};

}  // namespace

Cursor::Cursor(Program& program, PassContext& context, Census& census)
    : program_(program), context_(context), census_(census), insertions_(context.scratch) {}

void Cursor::enter(Block& block) {
  block_ = &block;
  index_ = 0;
  end_ = std::min<size_t>(census_.blocks[block.id].candidates_end, block.instructions.size());
  horizon_ = start_;
}

void Cursor::advance() {
  if (const Instruction* instruction = block_->instructions[index_]) record(*instruction);
  ++index_;
}

void Cursor::leave() {
  InstructionList& list = block_->instructions;
  start_ += index_;
  // From the back, so that each instruction moves once.
  size_t end = list.size();
  list.resize(end + insertions_.size());
  for (; !insertions_.empty(); insertions_.pop_back()) {
    const auto [index, instruction] = insertions_.back();
    *(std::copy_backward(list.data() + index, list.data() + end, list.data() + end + insertions_.size()) - 1) =
        instruction;
    end = index;
  }
  if (has_gaps_) erase(list, nullptr);
  has_gaps_ = false;
}

void Cursor::record(const Instruction& instruction) {
  const uint32_t time = now();
  for (const Definition result : instruction.definitions()) {
    std::fill_n(written_at_.begin() + result.reg().index(), result.range().dwords(), time);
    if (result.is_temp()) census_.values[result.temp()].defined_at = time;
  }
  if (instruction.is_valu()) {
    if (instruction.valu().is_dpp()) lane_move_at_ = time;
  } else if (has_unknown_effects(instruction)) {
    horizon_ = time + 1;
  }
}

bool Cursor::has_unknown_effects(const Instruction& instruction) const {
  if (instruction.is(p_logical_end)) return gets_phi_copies(*block_);
  if (instruction.is_pseudo()) return !transparent.contains(instruction.opcode());
  // A comparison depends on how denormals are treated.
  return instruction.is_salu() && (changes_float_mode(instruction) || instruction.is_branch());
}

Earlier Cursor::definer_of(Operand operand) const {
  return operand.is_temp() ? at(census_.values[operand.temp()].defined_at) : Earlier();
}

uint32_t Cursor::uses_of(Operand value) const {
  if (census_.read_unnamed.intersects(value.range())) return many;
  if (value.is_temp()) return census_.values[value.temp()].uses;
  return value.reg() == reg::scc ? 0 : many;
}

bool Cursor::is_intact(RegRange range, Earlier since) const {
  return std::ranges::all_of(std::span(written_at_).subspan(range.first.index(), range.dwords()),
                             [&](uint32_t time) { return time <= since.time; });
}

bool Cursor::can_sink(Earlier earlier) const {
  const auto stays = [&](Operand source) {
    if (!source.has_reg()) return true;
    // Spills write linear VGPRs as operands, and vccz and execz change with other registers.
    if (source.reg_class().is_linear_vgpr() || source.reg() == reg::vccz || source.reg() == reg::execz) return false;
    return is_intact(source.range(), earlier);
  };
  return std::ranges::all_of(earlier->operands(), stays) && !earlier->writes_exec() &&
         (!earlier->is_valu() || is_intact(exec().range(), earlier));
}

bool Cursor::is_exec_used_after(Earlier since) const {
  if (now() - since.time > search_limit || !is_intact(exec().range(), since)) return true;
  const auto between = std::span(block_->instructions).subspan(since.time + 1 - start_, now() - since.time - 1);
  return std::ranges::any_of(between, [](const Instruction* each) {
    // Messages speak for the active lanes.
    return each && (each->depends_on_exec() || each->format() == Format::Sopp || each->is(p_unit_test));
  });
}

bool Cursor::is_scc_free() const {
  const Earlier writer = last_writer(reg::scc);
  if (!writer || now() - writer.time > search_limit) return false;
  const auto results = writer->definitions();
  const auto result = std::ranges::find(results, reg::scc, &Definition::reg);
  if (result == results.end()) return false;
  uint32_t left = uses_of(Operand(*result));
  for (uint32_t time = writer.time + 1; time < now() && left != 0; ++time)
    if (const Earlier each = at(time)) left -= std::ranges::count(each->operands(), reg::scc, &Operand::reg);
  return left == 0;
}

Instruction& Cursor::make(Opcode opcode, std::initializer_list<Definition> results,
                          std::initializer_list<Operand> sources) {
  Instruction& made = Instruction::create(program_.arena(), opcode, results.size(), sources.size(), current().line());
  std::ranges::copy(results, made.definitions().begin());
  std::ranges::copy(sources, made.operands().begin());
  return made;
}

void Cursor::count_uses(const Instruction& instruction, int change) {
  for (const Operand operand : instruction.operands())
    if (operand.is_temp()) census_.values[operand.temp()].uses += change;
}

void Cursor::replace_current(Instruction& replacement) { replace({&current(), now()}, replacement); }

void Cursor::insert_before_current(Instruction& instruction) {
  count_uses(instruction, 1);
  insertions_.push_back({index_, &instruction});
  for (const Definition result : instruction.definitions())
    std::fill_n(written_at_.begin() + result.reg().index(), result.range().dwords(), now());
}

void Cursor::replace(Earlier earlier, Instruction& replacement) {
  count_uses(*earlier, -1);
  count_uses(replacement, 1);
  block_->instructions[earlier.time - start_] = &replacement;
}

void Cursor::replace_with_exec_write(Earlier earlier, Instruction& replacement) {
  replace(earlier, replacement);
  // What follows it now runs after a write of exec that it has not seen.
  horizon_ = now();
}

void Cursor::remove(Earlier earlier) {
  count_uses(*earlier, -1);
  block_->instructions[earlier.time - start_] = nullptr;
  has_gaps_ = true;
}

void Cursor::remove_copy(Earlier copy, size_t slot) {
  if (copy->definitions().size() == 1) return remove(copy);
  set_operand(*copy, slot, {});
  copy->remove_definition(slot);
  copy->remove_operand(slot);
}

void Cursor::remove_from(Block& later, size_t index) {
  count_uses(*later.instructions[index], -1);
  later.instructions.erase(later.instructions.begin() + static_cast<ptrdiff_t>(index));
}

void Cursor::set_operand(Instruction& instruction, size_t index, Operand operand) {
  if (instruction.operand(index).is_temp()) --census_.values[instruction.operand(index).temp()].uses;
  if (operand.is_temp()) ++census_.values[operand.temp()].uses;
  instruction.operand(index) = operand;
}

}  // namespace aco::postra
