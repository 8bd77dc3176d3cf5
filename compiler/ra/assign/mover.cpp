#include "compiler/ra/assign/mover.h"

#include "compiler/analysis/wqm.h"
#include "compiler/ir/names.h"

namespace aco::ra {

ArenaVector<Piece>& Mover::gather() {
  pieces_.clear();
  state_.file().for_each_value([&](TempId value) {
    const RegClass reg_class = state_.class_of(value);
    if (!reg_class.is_linear_vgpr()) pieces_.push_back({value, reg_class, both_phases, state_.home(value).reg});
  });
  return pieces_;
}

Piece& Mover::piece_of(TempId value) { return *std::ranges::find(pieces_, value, &Piece::value); }

bool Mover::try_to_solve() {
  solver_memory_.reset();
  return !pack(pieces_, state_.bounds, solver_memory_);
}

bool Mover::solve(Location location) {
  while (true) {
    solver_memory_.reset();
    const Shortage shortage = pack(pieces_, state_.bounds, solver_memory_);
    if (!shortage) return true;
    if ((shortage.vgprs && may_move_linear_ && compact_linear_area()) || grow(shortage)) continue;
    const bool has_pins = std::ranges::any_of(pieces_, [&](const Piece& piece) {
      return piece.pin && is_numbered(piece.pin) && piece.reg_class.is_sgpr() == shortage.sgprs;
    });
    context_.diagnostics.error(location, "the values that are live here do not fit into {} {}{}",
                               shortage.sgprs ? hard_limit_.sgprs : hard_limit_.vgprs,
                               shortage.sgprs ? "SGPRs" : "VGPRs",
                               has_pins ? " around the registers that are asked for" : "");
    return false;
  }
}

bool Mover::grow(Shortage shortage) {
  int32_t& limit = shortage.sgprs ? state_.bounds.limit.sgprs : state_.bounds.limit.vgprs;
  if (limit >= (shortage.sgprs ? hard_limit_.sgprs : hard_limit_.vgprs)) return false;
  ++limit;
  context_.remark({line_}, "grows to {} {}: the live values cannot be arranged in fewer", limit,
                  shortage.sgprs ? "SGPRs" : "VGPRs");
  return true;
}

void Mover::move_values(size_t count) {
  const std::span<const Piece> live = std::span(pieces_).first(count);
  const auto moves = [&](const Piece& piece) { return piece.reg != state_.home(piece.value).reg; };
  for (const Piece& piece : live)
    if (moves(piece)) state_.release(piece.value);
  for (const Piece& piece : live) {
    if (!moves(piece)) continue;
    const TempId name = state_.add_temp(piece.reg_class);
    add_copy({name, piece.reg_class, piece.reg}, state_.read(piece.value));
    state_.place(piece.value, {name, piece.reg});
  }
}

Instruction& Mover::make_parallel_copy(std::span<const Copy> copies) {
  Instruction& copy =
      Instruction::create(state_.program().arena(), Opcode::p_parallelcopy, copies.size(), copies.size(), line_);
  for (size_t i = 0; i < copies.size(); ++i) {
    copy.definition(i) = copies[i].to;
    copy.operand(i) = copies[i].from;
  }
  return copy;
}

void Mover::explain(Operand from, PhysReg to) const {
  if (!context_.remarks || !from.is_temp()) return;
  std::string purpose = "to make room at the start of a block";
  if (from.reg_class().is_linear_vgpr()) {
    purpose = "to close a gap among the linear VGPRs";
  } else if (cause_) {
    const bool is_read = std::ranges::count(cause_->operands(), from.temp(), &Operand::temp) != 0;
    purpose = fmt::format("{} {}", is_read ? "as an operand of" : "to make room for", cause_->name());
  }
  context_.remark({line_}, "splits the live range of {}: it goes from {} to {} {}",
                  spell(state_.program(), from.temp()), spell(from.range()), spell(RegRange{to, from.bytes()}),
                  purpose);
}

void Mover::emit() {
  if (context_.remarks)
    for (const Copy copy : copies_)
      explain(copy.from, copy.to.reg());
  std::span<Copy> rest = copies_;
  InstructionList& list = builder_.list();
  if (cause_ && position_ != 0 && suspends_helpers(state_.program(), *list[position_ - 1], *cause_)) {
    const auto vgprs = std::ranges::partition(rest, [](const Copy& copy) { return copy.to.is_sgpr(); });
    if (!vgprs.empty()) list.insert(&list[position_++ - 1], &make_parallel_copy(vgprs));
    rest = rest.first(rest.size() - vgprs.size());
  }
  if (!rest.empty()) builder_.append(make_parallel_copy(rest));
  copies_.clear();
}

// ---- Linear VGPRs ----

void Mover::set_linear_area(unsigned vgprs) {
  state_.bounds.linear_vgprs = vgprs;
  largest_linear_area_ = std::max(largest_linear_area_, vgprs);
}

void Mover::shrink_linear_area() {
  unsigned& size = state_.bounds.linear_vgprs;
  const auto is_linear = [&](TempId value) { return value && state_.class_of(value).is_linear_vgpr(); };
  while (size && !is_linear(state_.file().owner(PhysReg(PhysReg::count - size))))
    --size;
}

void Mover::close_linear_gaps(int32_t demand) {
  for (unsigned index = PhysReg::count - state_.bounds.linear_vgprs; index < PhysReg::count; ++index)
    if (!state_.file().owner(PhysReg(index))) ++demand;
  if (demand > state_.bounds.limit.vgprs) compact_linear_area();
}

/// Closes the gaps in the area, and returns whether that made it smaller.
bool Mover::compact_linear_area() {
  const unsigned old_size = state_.bounds.linear_vgprs;
  unsigned size = 0;
  for (unsigned end = PhysReg::count; end > PhysReg::count - old_size;) {
    const TempId value = state_.file().owner(PhysReg(end - 1));
    if (!value) {
      --end;
      continue;
    }
    const RegClass reg_class = state_.class_of(value);
    end -= reg_class.dwords();
    size += reg_class.dwords();
    const PhysReg reg(PhysReg::count - size);
    if (reg.index() == end) continue;
    const TempId name = state_.add_temp(reg_class);
    add_copy({name, reg_class, reg}, state_.read(value));
    state_.release(value);
    state_.place(value, {name, reg});
  }
  emit();
  set_linear_area(size);
  return size < old_size;
}

PhysReg Mover::make_linear_room(RegClass reg_class, Location location) {
  const auto find = [&] { return find_gap(state_.file().busy(), state_.bounds.window_for(reg_class), reg_class); };
  if (const PhysReg gap = find()) return gap;
  compact_linear_area();
  const unsigned size = state_.bounds.linear_vgprs + reg_class.dwords();
  while (state_.bounds.limit.vgprs < static_cast<int32_t>(size)) {
    if (grow({.vgprs = true})) continue;
    context_.diagnostics.error(location, "the linear VGPRs that are live here exceed {} VGPRs", hard_limit_.vgprs);
    return {};
  }

  // The other VGPRs make way, and the new gap must outlast that.
  set_linear_area(size);
  may_move_linear_ = false;
  const size_t count = gather().size();
  if (!solve(location)) return {};
  move_values(count);
  emit();
  return find();
}

}  // namespace aco::ra
