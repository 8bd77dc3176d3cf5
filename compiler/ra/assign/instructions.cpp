// Three steps, of which most instructions need only the second:
//   1. Operands that are not where the instruction can read them move, or are copied.
//   2. Dying operands give up their registers, and the results take free ones.
//   3. If there are none, other values make room.
#include "compiler/ra/assign/instructions.h"

#include "compiler/ra/assign/short_forms.h"
#include "compiler/ra/assign/subdword.h"

namespace aco::ra {
namespace {

unsigned count_moves(std::span<const Piece> pieces) {
  unsigned moves = 0;
  for (const Piece& piece : pieces)
    if (piece.reg != piece.current) moves += piece.reg_class.dwords();
  return moves;
}

bool asks_alike(Operand a, Operand b) {
  return a.is_temp() && a.has_reg() && a.temp() == b.temp() && a.reg() == b.reg();
}

}  // namespace

void InstructionAssigner::enter_block(bool is_in_loop) {
  is_in_loop_ = is_in_loop;
  kept_in_m0_ = {};
  kept_in_scc_ = {};
}

bool InstructionAssigner::assign(const Block& block, Instruction& instruction) {
  tied_ = tied_operand(instruction);
  if (!tied_ && is_plain(instruction) && assign_plainly(instruction)) return true;
  instruction_ = &instruction;
  mover_.move_to(block, instruction);
  if (tied_ && instruction.definition().has_reg() && instruction.operand(*tied_).is_temp())
    instruction.operand(*tied_).set_reg(instruction.definition().reg());
  if (tied_ && !instruction.operand(*tied_).is_temp()) tied_.reset();

  if (!scan_operands() && !settle_operands()) return false;
  chosen_.assign(instruction.definitions().size(), PhysReg());
  if (instruction.is_pseudo() && !place_linear_results()) return false;
  release_dying(false);
  if (!place_results() && !make_room()) return false;
  commit();
  return true;
}

// ---- The common case ----

/// Whether it is a machine instruction that can read its operands where they are, and leaves the choice of its one
/// result open. It may also write scc, if that is free. All its values fill their registers.
inline bool InstructionAssigner::is_plain(const Instruction& instruction) const {
  const auto results = instruction.definitions();
  if (instruction.is_pseudo() || results.empty() || results.size() > 2) return false;
  if (!results[0].is_temp() || results[0].has_reg() || results[0].reg_class().is_subdword()) return false;
  if (results.size() == 2 && (results[1].reg() != reg::scc || state_.file().owner(reg::scc))) return false;
  return std::ranges::all_of(instruction.operands(), [&](const Operand& operand) {
    if (!operand.is_temp()) return true;
    const PhysReg reg = state_.home(operand.temp()).reg;
    return !operand.has_reg() && !operand.has(OperandFlag::LateKill) && !operand.reg_class().is_subdword() &&
           (reg <= reg::vcc || reg.is_vgpr());
  });
}

/// The second step alone. If no registers are free, it changes nothing and returns false.
inline bool InstructionAssigner::assign_plainly(Instruction& instruction) {
  const auto operands = instruction.operands();
  const auto dies = [](const Operand& operand) { return operand.is_temp() && operand.has(OperandFlag::Kill); };
  for (const Operand& operand : operands)
    if (dies(operand)) state_.release(operand.temp());
  const PhysReg reg = placer_.choose(instruction, instruction.definition());
  if (!reg) {
    for (const Operand& operand : operands)
      if (dies(operand)) state_.restore(operand.temp(), state_.home(operand.temp()));
    return false;
  }

  for (Operand& operand : operands)
    if (operand.is_temp()) read_from_home(operand);
  instruction.definition().set_reg(reg);
  for (const Definition result : instruction.definitions()) {
    if (KeptCopy* kept = kept_in(result.reg())) *kept = {};
    if (result.is_temp()) state_.place(result.temp(), {result.temp(), result.reg()});
  }
  finish(instruction);
  return true;
}

// ---- Operands ----

bool InstructionAssigner::dies_early(TempId value) const {
  return std::ranges::any_of(dying_, [&](Dying each) { return each.value == value && !each.is_late; });
}

/// For an operand that asks for no particular register.
bool InstructionAssigner::is_readable(size_t index, PhysReg reg) const {
  const Instruction& instruction = *instruction_;
  if (reg.byte() != 0) return can_read_at(instruction, index, reg.byte(), target_);
  if (const Definition result = index == tied_ ? instruction.definition() : Definition();
      result.reg_class().is_subdword()) {
    // The result may overwrite what shares the operand's register.
    const RegRange written = written_range(instruction, {reg, result.reg_class()}, target_);
    return state_.file().holds_only(written, instruction.operand(index).temp());
  }
  if (is_numbered(reg) || reg == reg::vcc) return true;
  if (index == tied_) return false;
  const bool is_copy = instruction.is(Opcode::p_parallelcopy) || instruction.is(Opcode::p_unit_test);
  return is_copy || instruction.is_salu() ||
         (reg != reg::scc && instruction.is_valu() && !instruction.valu().is_sdwa());
}

/// Whether a result must go where an operand must be.
bool InstructionAssigner::is_overwritten(Operand operand) const {
  return std::ranges::any_of(instruction_->definitions(), [&](Definition result) {
    return result.has_reg() && result.range().overlaps(operand.range());
  });
}

/// Collects the dying values, and returns whether every operand can be read where it is.
bool InstructionAssigner::scan_operands() {
  dying_.clear();
  has_subdword_ = false;
  bool is_settled = true;
  const auto operands = instruction_->operands();
  for (size_t i = 0; i < operands.size(); ++i) {
    const Operand operand = operands[i];
    if (!operand.is_temp()) continue;
    const bool is_late = operand.has(OperandFlag::LateKill);
    if (operand.has(OperandFlag::Kill)) dying_.push_back({operand.temp(), is_late});
    has_subdword_ |= operand.reg_class().is_subdword();
    const PhysReg reg = state_.home(operand.temp()).reg;
    const bool is_spent = operand.has(OperandFlag::Kill) && !is_late;
    if (operand.has_reg())
      is_settled &= operand.reg() == reg && (is_spent || !is_overwritten(operand));
    else if (reg.byte() != 0 || !is_numbered(reg) || i == tied_)
      is_settled &= is_readable(i, reg);
    is_settled &= i != tied_ || is_spent;
  }
  return is_settled;
}

bool InstructionAssigner::needs_private_copy(size_t index) const {
  const Operand operand = instruction_->operand(index);
  const bool lives_on = !dies_early(operand.temp());
  if (index == tied_ && lives_on) return true;
  if (!operand.has_reg()) return false;
  const PhysReg pinned = mover_.piece_of(operand.temp()).pin;
  if (pinned && pinned != operand.reg()) return true;
  if (!lives_on) return false;
  // A value that moved to scc would soon be evicted again, and one that moved within a loop would have to move back.
  const bool is_passing_place = operand.reg() == reg::scc || (is_in_loop_ && !is_numbered(operand.reg()));
  return is_overwritten(operand) || (is_passing_place && state_.home(operand.temp()).reg != operand.reg());
}

/// Whether an earlier operand gets a copy of the same value in the register that this one asks for.
bool InstructionAssigner::shares_private_copy(size_t index) const {
  const Operand operand = instruction_->operand(index);
  return operand.has_reg() && std::ranges::any_of(private_copies_, [&](const PrivateCopy& copy) {
           return asks_alike(instruction_->operand(copy.operand), operand);
         });
}

void InstructionAssigner::reuse_kept_copies() {
  for (size_t i = 0; i < instruction_->operands().size(); ++i) {
    const Operand operand = instruction_->operand(i);
    const KeptCopy* kept = operand.is_temp() ? kept_in(operand.reg()) : nullptr;
    if (!kept || kept->value != operand.temp() || !state_.file().is_free(operand.range())) continue;
    const TempId copy = state_.add_temp(operand.reg_class());
    state_.place(copy, {kept->name, operand.reg()});
    read_from_copy(i, copy);
  }
}

bool InstructionAssigner::settle_operands() {
  reuse_kept_copies();
  private_copies_.clear();
  ArenaVector<Piece>& pieces = mover_.gather();
  const size_t live = pieces.size();
  const auto operands = instruction_->operands();
  for (size_t i = 0; i < operands.size(); ++i) {
    const Operand operand = operands[i];
    if (!operand.is_temp() || operand.reg_class().is_linear_vgpr()) continue;
    if (shares_private_copy(i)) continue;
    if (needs_private_copy(i)) {
      const PhysReg wish = i == tied_ ? placer_.planned_for(instruction_->definition().temp()) : PhysReg();
      pieces.push_back({.reg_class = operand.reg_class(), .pin = operand.reg(), .wish = wish});
      private_copies_.push_back({i, state_.read(operand.temp())});
    } else if (operand.has_reg()) {
      mover_.piece_of(operand.temp()).pin = operand.reg();
    }
  }
  for (size_t i = 0; i < operands.size(); ++i) {
    const Operand operand = operands[i];
    if (!operand.is_temp() || operand.has_reg() || operand.reg_class().is_linear_vgpr()) continue;
    Piece& piece = mover_.piece_of(operand.temp());
    const bool is_copied = std::ranges::count(private_copies_, i, &PrivateCopy::operand) != 0;
    if (is_copied || is_readable(i, piece.pin ? piece.pin : state_.home(piece.value).reg)) continue;
    piece.current = {};
    if (!piece.pin) continue;
    // Another operand holds the value where this one cannot read it.
    pieces.push_back({.reg_class = operand.reg_class()});
    private_copies_.push_back({i, state_.read(operand.temp())});
  }

  if (!mover_.solve(instruction_->location())) return false;
  mover_.move_values(live);
  make_private_copies(std::span(pieces).subspan(live));
  mover_.emit();
  return true;
}

void InstructionAssigner::make_private_copies(std::span<const Piece> pieces) {
  for (size_t i = 0; i < pieces.size(); ++i) {
    const Piece& piece = pieces[i];
    const Operand source = private_copies_[i].source;
    const Operand operand = instruction_->operand(private_copies_[i].operand);
    const TempId copy = state_.add_temp(piece.reg_class);
    // If the value has moved away, what it left behind is the copy.
    const bool is_left_behind = piece.reg == source.reg();
    if (!is_left_behind) mover_.add_copy({copy, piece.reg_class, piece.reg}, source);
    state_.place(copy, {is_left_behind ? source.temp() : copy, piece.reg});
    if (KeptCopy* kept = kept_in(piece.reg)) *kept = {operand.temp(), state_.home(copy).name};

    read_from_copy(private_copies_[i].operand, copy);
  }
}

/// Lets the operand, and those that ask for the same, read a copy that dies here.
void InstructionAssigner::read_from_copy(size_t index, TempId copy) {
  const auto operands = instruction_->operands();
  const Operand original = operands[index];
  const bool is_late =
      original.has(OperandFlag::LateKill) && index != tied_ && !(original.has_reg() && is_overwritten(original));
  for (size_t i = 0; i < operands.size(); ++i) {
    if (i != index && !asks_alike(original, operands[i])) continue;
    operands[i].set_temp(copy);
    operands[i].set(OperandFlag::LateKill, is_late);
  }
  dying_.push_back({copy, is_late});
}

void InstructionAssigner::release_dying(bool late) {
  for (const Dying each : dying_)
    if (each.is_late == late) state_.release(each.value);
}

// ---- Results ----

/// Where a result needs no move. `offset` counts the bytes of the results before it.
PhysReg InstructionAssigner::natural_place(size_t index, unsigned offset) const {
  const Instruction& instruction = *instruction_;
  size_t source = 0;
  switch (instruction.opcode()) {
  case Opcode::p_create_vector: return vector_place_;
  case Opcode::p_split_vector: break;
  case Opcode::p_extract_vector: offset = instruction.operand(1).bits() * instruction.definition().bytes(); break;
  case Opcode::p_as_uniform:
  case Opcode::p_parallelcopy:
    source = index;
    offset = 0;
    break;
  default: return {};
  }
  const Operand whole = instruction.operand(source);
  return whole.is_temp() ? state_.home(whole.temp()).reg.plus_bytes(static_cast<int>(offset)) : PhysReg();
}

void InstructionAssigner::take_result(size_t index, PhysReg reg) {
  const Definition result = instruction_->definition(index);
  chosen_[index] = reg;
  if (reg == reg::null) return;
  if (result.is_temp())
    state_.place(result.temp(), {result.temp(), reg});
  else
    state_.take(reg, result.reg_class(), RegisterFile::nameless);
}

bool InstructionAssigner::place_linear_results() {
  for (size_t i = 0; i < chosen_.size(); ++i) {
    const RegClass reg_class = instruction_->definition(i).reg_class();
    if (!reg_class.is_linear_vgpr()) continue;
    const PhysReg reg = mover_.make_linear_room(reg_class, instruction_->location());
    if (!reg) return false;
    take_result(i, reg);
  }
  return true;
}

/// Returns whether every result found free registers.
bool InstructionAssigner::place_results() {
  const Instruction& instruction = *instruction_;
  const auto results = instruction.definitions();
  const bool is_vector = instruction.is(Opcode::p_create_vector) && !chosen_[0];
  vector_place_ = is_vector ? placer_.choose_in_place(instruction) : PhysReg();
  bool is_complete = true;

  unsigned offset = 0;
  for (size_t i = 0; i < results.size(); offset += results[i++].bytes()) {
    if (chosen_[i]) continue;
    if (i == 0 && tied_) {
      take_result(0, state_.home(instruction.operand(*tied_).temp()).reg);
    } else if (results[i].has_reg()) {
      const bool is_free = state_.file().is_free(written_range(instruction, results[i], target_));
      if (is_free) take_result(i, results[i].reg());
      is_complete &= is_free;
    } else if (instruction.is_pseudo()) {
      if (const PhysReg reg = natural_place(i, offset); placer_.fits(instruction, results[i], reg)) take_result(i, reg);
    }
  }
  if (vector_place_ && !chosen_[0]) return false;

  for (size_t i = 0; i < results.size(); ++i) {
    if (chosen_[i] || results[i].has_reg()) continue;
    const bool is_unused_carry = i == 1 && results[i].has(DefinitionFlag::Kill) && instruction.format() == Format::Vop3;
    const bool may_vanish = is_unused_carry && target_.has(Feature::NullRegister);
    const PhysReg reg = may_vanish ? reg::null : placer_.choose(instruction, results[i]);
    is_complete &= static_cast<bool>(reg);
    if (!reg) continue;
    take_result(i, reg);
    // The next result may be bound for the same vector.
    if (instruction.is_pseudo() && results[i].is_temp()) placer_.note_definition(results[i].temp(), reg);
  }
  return is_complete;
}

/// Takes the file back to what it was while the operands were read.
void InstructionAssigner::unplace_results() {
  const auto results = instruction_->definitions();
  for (size_t i = 0; i < results.size(); ++i)
    if (chosen_[i] && !results[i].reg_class().is_linear_vgpr())
      state_.release(RegRange{chosen_[i], results[i].bytes()});
  for (const Dying each : dying_)
    if (!each.is_late) state_.place(each.value, state_.home(each.value));
}

bool InstructionAssigner::make_room() {
  Instruction& instruction = *instruction_;
  const auto results = instruction.definitions();
  const auto needs_piece = [&](size_t i) {
    return !(i == 0 && tied_) && chosen_[i] != reg::null && !results[i].reg_class().is_linear_vgpr();
  };
  unplace_results();

  ArenaVector<Piece>& pieces = mover_.gather();
  const size_t live = pieces.size();
  for (const Dying each : dying_)
    if (!each.is_late && !state_.class_of(each.value).is_linear_vgpr())
      mover_.piece_of(each.value).phases = Phase::Reading;
  if (tied_) mover_.piece_of(instruction.operand(*tied_).temp()).phases = both_phases;
  for (const Operand operand : instruction.operands())
    if (operand.is_temp() && operand.has_reg()) mover_.piece_of(operand.temp()).pin = operand.reg();
  for (size_t i = 0; i < results.size(); ++i)
    if (needs_piece(i))
      pieces.push_back({results[i].temp(), results[i].reg_class(), Phase::Writing, {}, results[i].reg(), chosen_[i]});

  // A vector takes the place that suits it, if that is as cheap as it looked.
  bool is_solved = false;
  if (vector_place_ && vector_place_.byte() == 0 && !results[0].has_reg()) {
    pieces.back().pin = vector_place_;
    for (Piece& piece : std::span(pieces).first(live))
      if (state_.range_of(piece.value).overlaps({vector_place_, results[0].bytes()}))
        piece.wish = placer_.refuge_for(instruction, piece.value);
    is_solved = mover_.try_to_solve() && count_moves(std::span(pieces).first(live)) <= results[0].dwords();
    pieces.back().pin = {};
  }
  if (!is_solved && !mover_.solve(instruction.location())) return false;

  if (instruction.is(Opcode::p_create_vector)) read_members_in_place(std::span(pieces).first(live), pieces.back().reg);
  mover_.move_values(live);
  mover_.emit();
  for (const Piece& piece : std::span(pieces).first(live))
    if (piece.reg != piece.current && piece.phases == both_phases) placer_.note_definition(piece.value, piece.reg);
  if (state_.file().owner(reg::m0)) kept_in_m0_ = {};
  release_dying(false);
  size_t next = live;
  for (size_t i = 0; i < results.size(); ++i) {
    if (needs_piece(i))
      take_result(i, pieces[next++].reg);
    else if (i == 0 && tied_)
      take_result(0, state_.home(instruction.operand(*tied_).temp()).reg);
    else if (results[i].reg_class().is_linear_vgpr())
      chosen_[i] = state_.home(results[i].temp()).reg;
  }
  return true;
}

/// A member that moves out of the vector's way is still in its old place, unless another value moves there.
void InstructionAssigner::read_members_in_place(std::span<const Piece> pieces, PhysReg base) {
  int offset = 0;
  for (Operand& member : instruction_->operands()) {
    const RegRange place{base.plus_bytes(offset), member.bytes()};
    offset += static_cast<int>(member.bytes());
    if (!member.is_temp() || member.has(OperandFlag::LateKill) || state_.range_of(member.temp()) != place) continue;
    if (std::ranges::any_of(pieces,
                            [&](const Piece& piece) { return place.overlaps({piece.reg, piece.reg_class.bytes()}); }))
      continue;
    const TempId old_self = state_.add_temp(member.reg_class());
    state_.remember(old_self, state_.home(member.temp()));
    member.set_temp(old_self);
  }
}

// ---- Rewriting the instruction ----

inline void InstructionAssigner::read_from_home(Operand& operand) const {
  const Home home = state_.home(operand.temp());
  const Flags<OperandFlag> marks = operand.flags().without(OperandFlag::Kill);
  operand = {home.name, operand.reg_class(), home.reg};
  operand.set(marks);
}

void InstructionAssigner::commit() {
  Instruction& instruction = *instruction_;
  for (Operand& operand : instruction.operands()) {
    if (!operand.is_temp()) continue;
    read_from_home(operand);
    if (KeptCopy* kept = kept_in(operand.reg()); kept && kept->name != operand.temp()) *kept = {};
  }
  const auto results = instruction.definitions();
  for (size_t i = 0; i < results.size(); ++i) {
    results[i].set_reg(chosen_[i]);
    has_subdword_ |= results[i].reg_class().is_subdword();
    if (KeptCopy* kept = kept_in(chosen_[i])) *kept = {};
  }
  if (has_subdword_) adapt_to_bytes(instruction, state_.file(), target_);
  release_dying(true);
  finish(instruction);
}

/// All its operands and results have their registers.
void InstructionAssigner::finish(Instruction& instruction) {
  choose_encoding(instruction, target_);
  if (instruction.is_valu())
    placer_.note_valu_reads(instruction);
  else
    placer_.note_slow_accesses(instruction);

  for (const Definition result : instruction.definitions())
    if (!result.is_temp() || result.has(DefinitionFlag::Kill)) state_.release(result.range());
  for (Definition& result : instruction.definitions()) {
    if (result.is_temp()) placer_.note_definition(result.temp(), result.reg());
    result.set(DefinitionFlag::Kill, false);
  }
}

}  // namespace aco::ra
