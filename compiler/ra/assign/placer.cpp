#include "compiler/ra/assign/placer.h"

#include <utility>

#include "compiler/ra/assign/short_forms.h"
#include "compiler/ra/assign/subdword.h"

namespace aco::ra {
namespace {

/// How far a chain of affinities is followed. It may be a cycle.
constexpr unsigned longest_chain = 24;

/// None if that lies outside the registers.
PhysReg shifted(PhysReg reg, int bytes) {
  const int address = static_cast<int>(reg.address()) + bytes;
  return address >= 0 && address < static_cast<int>(4 * PhysReg::count) ? PhysReg(0, address) : PhysReg();
}

}  // namespace

bool Placer::admits(RegClass reg_class, PhysReg reg) const {
  if (!reg) return false;
  if (reg == reg::vcc) return may_use_vcc_ && reg_class == state_.program().lane_mask();
  const bool is_aligned = reg.byte() == 0 ? (reg.index() & (alignment_of(reg_class) - 1)) == 0
                                          : reg_class.bytes() <= 2 && reg.byte() % reg_class.bytes() == 0;
  return is_aligned && state_.bounds.window_for(reg_class).contains({reg, reg_class.bytes()});
}

bool Placer::fits(const Instruction& instruction, Definition result, PhysReg reg) const {
  result.set_reg(reg);
  return admits(result.reg_class(), reg) && state_.file().is_free(result.range()) &&
         (!result.reg_class().is_subdword() || can_write(instruction, result, state_.file(), state_.program().target));
}

PhysReg Placer::planned_for(TempId value) const {
  const Node* node = &node_of(value);
  int offset = 0;
  for (unsigned steps = 0; !node->plan && node->parent && steps < longest_chain; ++steps) {
    offset += node->offset;
    node = &affinities_[node->parent];
  }
  return node->plan ? shifted(node->plan, offset) : PhysReg();
}

PhysReg Placer::binding_plan_for(TempId value) const {
  NodeId id = affinities_.node_of(value);
  int offset = 0;
  for (unsigned steps = 0; affinities_[id].parent && steps < longest_chain; ++steps) {
    offset += affinities_[id].offset;
    const NodeId child = std::exchange(id, affinities_[id].parent);
    if (affinities_[id].plan && affinities_[id].planner != child) return shifted(affinities_[id].plan, offset);
  }
  return {};
}

bool Placer::suits_m0(TempId value) const { return node_of(value).wants_m0 && state_.file().is_free({reg::m0, 4}); }

/// Whether the value is bound for m0, or for a vector that cannot be built around it where it is.
bool Placer::is_misplaced(TempId value) const {
  const Node& node = node_of(value);
  if (suits_m0(value)) return true;
  if (!node.parent) return false;
  const Node& parent = affinities_[node.parent];
  return parent.gatherer && parent.gatherer->is(Opcode::p_create_vector) && parent.born > now_ &&
         !admits(parent.reg_class, shifted(state_.home(value).reg, -node.offset));
}

PhysReg Placer::refuge_for(const Instruction& vector, TempId value) const {
  if (suits_m0(value)) return reg::m0;
  return is_misplaced(value) ? choose(vector, {value, state_.class_of(value)}) : PhysReg();
}

PhysReg Placer::choose(const Instruction& instruction, Definition result) const {
  const Node& node = node_of(result.temp());
  if (node.parent || node.plan)
    for (const PhysReg planned : {binding_plan_for(result.temp()), planned_for(result.temp())})
      if (fits(instruction, result, planned)) return planned;
  if (instruction.is_salu() && suits_m0(result.temp())) return reg::m0;
  if (node.wants_vcc && fits(instruction, result, reg::vcc)) return reg::vcc;
  if (node.parent)
    if (const PhysReg member = choose_for_vector(instruction, result)) return member;

  if (const Operand* operand = accumulator_of(instruction, state_.program().target)) {
    const PhysReg accumulator = state_.home(operand->temp()).reg;
    if (fits(instruction, result, accumulator) && !is_reserved({accumulator, result.bytes()}, node.last_use))
      return accumulator;
  }
  if (const PhysReg quiet = find_quiet(instruction, result)) return quiet;
  return find_free(result.temp(), result.reg_class());
}

/// Where the ALUs are pipelined, a register that was read just now would tie the instruction behind that reader, when
/// it could fill a stall or share a VOPD instruction. Its own dying operand is no such tie.
PhysReg Placer::find_quiet(const Instruction& instruction, Definition result) const {
  constexpr uint32_t rest = 8;
  const RegClass reg_class = result.reg_class();
  const bool is_small = reg_class == rc::v1 || reg_class == rc::s1 || reg_class == rc::s2;
  if (!is_small || instruction.is_memory() || !state_.program().target.has(Feature::Wave32)) return {};
  const uint32_t last_use = node_of(result.temp()).last_use;
  RegSet avoided = state_.file().busy();
  avoided |= exposed_;
  return find_gap(avoided, state_.bounds.window_for(reg_class), reg_class, [&](PhysReg reg) {
    const uint32_t read = last_reads_[reg.index()];
    return (read == 0 || read == now_ || now_ - read > rest) && !is_reserved({reg, reg_class.bytes()}, last_use);
  });
}

void Placer::note_valu_reads(const Instruction& instruction) {
  if (!state_.program().target.has(Feature::SgprReadBug)) return;
  for (const Operand operand : instruction.operands())
    if (operand.is_sgpr() && operand.has_reg()) exposed_.set(operand.reg().index() & ~1U, 2);
}

/// A place for the value within one for the widest vector, as yet unplanned, that it will be part of.
PhysReg Placer::choose_for_vector(const Instruction& instruction, Definition result) const {
  NodeId widest;
  unsigned widest_bytes = result.bytes();
  int offset_in_widest = 0;
  const Node* node = &node_of(result.temp());
  int offset = 0;
  for (unsigned steps = 0; node->parent && !affinities_[node->parent].plan && steps < longest_chain; ++steps) {
    offset += node->offset;
    const NodeId id = node->parent;
    node = &affinities_[id];
    if (node->reg_class.bytes() <= widest_bytes) continue;
    widest = id;
    widest_bytes = node->reg_class.bytes();
    offset_in_widest = offset;
  }
  if (!widest) return {};

  const Node& vector = affinities_[widest];
  const Window window = state_.bounds.window_for(vector.reg_class);
  bool heeds_reservations = true;
  const auto suits = [&](PhysReg base) {
    return (!heeds_reservations || !is_reserved({base, widest_bytes}, vector.last_use)) &&
           fits(instruction, result, shifted(base, offset_in_widest));
  };
  const auto suits_in_time = [&](PhysReg base) { return suits(base) && will_be_free(widest, base); };
  // Looking ahead is sound only for the vector that reads this very value.
  const bool is_direct = widest == node_of(result.temp()).parent && vector.gatherer;
  const auto search = [&] {
    return is_direct ? find_gap(RegSet(), window, vector.reg_class, suits_in_time)
                     : find_gap(state_.file().busy(), window, vector.reg_class, suits);
  };
  PhysReg base = search();
  heeds_reservations = false;
  if (!base) base = search();
  return base ? shifted(base, offset_in_widest) : PhysReg();
}

PhysReg Placer::find_free(TempId value, RegClass reg_class) const {
  const Window window = state_.bounds.window_for(reg_class);
  const uint32_t last_use = node_of(value).last_use;
  const PhysReg unreserved = find_gap(state_.file().busy(), window, reg_class,
                                      [&](PhysReg reg) { return !is_reserved({reg, reg_class.bytes()}, last_use); });
  return unreserved ? unreserved : find_gap(state_.file().busy(), window, reg_class);
}

bool Placer::is_reserved(RegRange range, uint32_t last_use) const {
  return std::ranges::any_of(std::span(reservations_).subspan(range.first.index(), range.dwords()),
                             [&](Reservation each) { return now_ < each.until && last_use > each.from; });
}

bool Placer::ends_in(TempId value, TempId heir) const {
  const NodeId wanted = affinities_.node_of(heir);
  NodeId id = affinities_.node_of(value);
  for (unsigned steps = 0; id && id != wanted && steps < longest_chain; ++steps)
    id = affinities_[id].parent;
  return id == wanted;
}

/// Whether the place of each member of a vector is its own already, or will be free when the member needs it.
bool Placer::will_be_free(NodeId vector, PhysReg base) const {
  const Node& whole = affinities_[vector];
  bool is_free = true;
  Affinities::for_each_member(*whole.gatherer, [&](Operand member, unsigned offset) {
    const Node& node = node_of(member.is_temp() ? member.temp() : RegisterFile::nameless);
    const bool is_to_come = node.parent == vector && node.born > now_;
    const uint32_t needed = !is_to_come ? whole.born : node.has_children ? now_ : node.born;
    for (unsigned byte = 0; byte < member.bytes() && is_free; byte += 4) {
      const TempId owner = state_.file().owner(base.plus_bytes(static_cast<int>(offset + byte)));
      is_free = !owner || node_of(owner).last_use <= needed || (member.is_temp() && ends_in(owner, member.temp()));
    }
  });
  return is_free;
}

void Placer::note_definition(TempId value, PhysReg reg) {
  NodeId id = affinities_.node_of(value);
  if (id.index() == 0) return;
  const unsigned dwords = std::min(affinities_[id].reg_class.dwords(), PhysReg::count - reg.index());
  std::fill_n(&last_reads_[reg.index()], dwords, affinities_[id].last_use);
  affinities_[id].plan = reg;
  affinities_[id].planner = {};
  if (affinities_[id].gatherer && affinities_[id].gatherer->is_phi()) reserve(id);

  for (unsigned steps = 0; affinities_[id].parent && steps < longest_chain; ++steps) {
    reg = shifted(reg, -affinities_[id].offset);
    const NodeId child = std::exchange(id, affinities_[id].parent);
    Node& node = affinities_[id];
    if (node.plan == reg && node.planner != child) node.planner = {};  // It now serves two.
    if (node.plan == reg || (node.plan && node.planner != child) || !admits(node.reg_class, reg)) return;
    if (node.gatherer && !node.gatherer->is_phi() && !will_be_free(id, reg)) return;
    node.plan = reg;
    node.planner = child;
    if (node.gatherer) reserve(id);
  }
}

void Placer::reserve(NodeId id) {
  const Node& whole = affinities_[id];
  Affinities::for_each_member(*whole.gatherer, [&](Operand member, unsigned offset) {
    const Node& node = node_of(member.is_temp() ? member.temp() : RegisterFile::nameless);
    const bool is_linked = node.parent == id;
    if (is_linked ? node.born <= now_ : whole.gatherer->is_phi()) return;
    const uint32_t until = is_linked ? node.born : whole.born;
    const uint32_t from = is_linked && node.has_children ? now_ : until;
    reserve({whole.plan.plus_bytes(static_cast<int>(offset)), member.bytes()}, {from, until});
  });
}

void Placer::reserve(RegRange range, Reservation span) {
  for (Reservation& each : std::span(reservations_).subspan(range.first.index(), range.dwords()))
    each = now_ < each.until ? Reservation{std::min(each.from, span.from), std::max(each.until, span.until)} : span;
}

void Placer::note_slow_accesses(const Instruction& instruction) {
  const Target& target = state_.program().target;
  const bool stores_late =
      instruction.is_vmem() && !instruction.has(Trait::Load) && target.has(Feature::StoreDataReadLate);
  if (stores_late || instruction.format() == Format::Export) {
    constexpr uint32_t store_duration = 32;
    const Reservation span{now_, stores_late ? now_ + store_duration : Affinities::forever};
    if (instruction.operands().empty()) return;
    for (const Operand operand : stores_late ? instruction.operands().last(1) : instruction.operands())
      if (operand.is_vgpr()) reserve(operand.range(), span);
  } else if (instruction.is(Opcode::p_split_vector)) {
    // The vector may be a load's, which is pending until the first of its other parts is read.
    uint32_t first_death = Affinities::forever;
    for (const Definition part : instruction.definitions())
      if (!part.has(DefinitionFlag::Kill)) first_death = std::min(first_death, node_of(part.temp()).last_use);
    for (const Definition part : instruction.definitions())
      if (part.has(DefinitionFlag::Kill) && first_death != Affinities::forever)
        reserve(part.range(), {now_, first_death});
  }
}

PhysReg Placer::choose_in_place(const Instruction& vector) const {
  const Definition result = vector.definition();
  const PhysReg planned = binding_plan_for(result.temp());
  PhysReg best;
  int best_gain = 0;
  const auto consider = [&](PhysReg base) {
    if (base == best || !admits(result.reg_class(), base)) return;
    const int gain = moves_saved(vector, base) + (base == planned ? static_cast<int>(result.dwords()) : 0);
    if (gain <= best_gain) return;
    best = base;
    best_gain = gain;
  };
  consider(planned);
  Affinities::for_each_member(vector, [&](Operand member, int offset) {
    if (member.is_temp()) consider(shifted(state_.home(member.temp()).reg, -offset));
  });
  return best;
}

/// The members that are in place, less the values that would have to leave. Dying members have left the file.
int Placer::moves_saved(const Instruction& vector, PhysReg base) const {
  int saved = 0;
  Affinities::for_each_member(vector, [&](Operand member, int offset) {
    if (member.is_temp() && state_.home(member.temp()).reg == base.plus_bytes(offset))
      saved += static_cast<int>(member.dwords());
  });
  TempId previous;
  for (unsigned byte = 0; byte < vector.definition().bytes(); ++byte) {
    const TempId owner = state_.file().owner(base.plus_bytes(static_cast<int>(byte)));
    if (owner && owner != previous && !is_misplaced(owner)) saved -= static_cast<int>(state_.class_of(owner).dwords());
    previous = owner;
  }
  return saved;
}

}  // namespace aco::ra
