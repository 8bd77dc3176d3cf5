#include "compiler/ra/assign/joins.h"

#include <utility>

#include "compiler/ir/edges.h"

namespace aco::ra {
namespace {

/// Whether every value has one home when the block starts, since nothing joins there.
bool is_continuation(const Block& block) {
  const auto is_single = [&](const BlockList& preds) { return preds.size() == 1 && preds[0] < block.id; };
  return is_single(block.linear_preds) && (block.logical_preds.empty() || is_single(block.logical_preds)) &&
         phis_of(block).empty();
}

/// Counts votes for the first few registers that get any. The earliest wins a tie.
class Ballot {
public:
  void add(PhysReg reg) {
    auto* entry = std::ranges::find_if(entries_, [&](Entry each) { return !each.reg || each.reg == reg; });
    if (entry != entries_.end()) *entry = {reg, entry->votes + 1};
  }
  PhysReg winner() const { return std::ranges::max(entries_, {}, &Entry::votes).reg; }

private:
  struct Entry {
    PhysReg reg;
    unsigned votes = 0;
  };
  std::array<Entry, 4> entries_;
};

}  // namespace

Joins::Joins(State& state, const Liveness& liveness, Placer& placer, Mover& mover, Arena& scratch)
    : state_(state),
      program_(state.program()),
      liveness_(liveness),
      placer_(placer),
      mover_(mover),
      scratch_(scratch),
      edges_(program_, scratch),
      arrivals_(scratch, program_.blocks.size()),
      entrants_(scratch),
      new_phis_(scratch) {}

// ---- Leaving a block ----

void Joins::feed_phis(const Block& block, Cfg cfg) {
  edges_.for_each_exit(block, cfg, [&](BlockId successor, size_t edge) {
    for (Instruction* phi : phis_of(program_.blocks[successor]))
      if (cfg_of(*phi) == cfg && phi->operand(edge).is_temp())
        phi->operand(edge) = state_.read(phi->operand(edge).temp());
  });
}

void Joins::leave(const Block& block) {
  for (const Cfg cfg : both_cfgs) {
    edges_.for_each_exit(block, cfg, [&](BlockId successor, size_t edge) {
      unsigned& linear_area = arrivals_[successor].linear_area;
      linear_area = std::max(linear_area, state_.bounds.linear_vgprs);
      const std::span<const TempId> values = liveness_.live_in(successor, cfg);
      std::span<Home>& homes = homes_of(successor, cfg);
      if (homes.empty())
        homes = scratch_.make_array<Home>(values.size() * predecessors(program_.blocks[successor], cfg).size());
      std::ranges::transform(values, homes.begin() + static_cast<ptrdiff_t>(edge * values.size()),
                             [&](TempId value) { return state_.home(value); });
    });
  }
}

// ---- Entering a block ----

/// Calls `visit` with the value's home at the end of each predecessor. It is empty for one that is yet to come.
template <typename Visitor>
void Joins::for_each_arrival(const Block& block, Cfg cfg, uint32_t column, Visitor visit) {
  const size_t width = liveness_.live_in(block.id, cfg).size();
  const std::span<const Home> homes = homes_of(block.id, cfg);
  for (size_t i = column; i < homes.size(); i += width)
    visit(homes[i]);
}

bool Joins::enter(const Block& block, Builder& builder) {
  mover_.set_linear_area(arrivals_[block.id].linear_area);
  if (!is_continuation(block) || !take_over(block)) {
    state_.clear();
    entrants_.clear();
    for (const Cfg cfg : both_cfgs)
      admit_live_values(block, cfg, has_back_edge(block, cfg));
    for (Instruction* phi : phis_of(block))
      if (!phi->definition().has(DefinitionFlag::Kill)) entrants_.push_back({phi->definition().temp(), phi, 0, {}});
    if (!place_entrants(block) && !repack(block)) return false;
    name_entrants(block, builder);
  }
  if (block.is(BlockKind::TopLevel)) mover_.shrink_linear_area();
  return true;
}

/// Leaves the values where the one predecessor had them. It fails in code that never runs, where a value has no home.
bool Joins::take_over(const Block& block) {
  // Structured control flow has many blocks that only pass values on. They need no register file.
  const bool is_passage = !state_.bounds.linear_vgprs && std::ranges::all_of(block.instructions, names_nothing);
  if (!is_passage) state_.clear();
  for (const Cfg cfg : both_cfgs) {
    const std::span<const TempId> values = liveness_.live_in(block.id, cfg);
    const std::span<const Home> homes = homes_of(block.id, cfg);
    if (homes.size() != values.size()) return false;
    for (size_t i = 0; i < values.size(); ++i) {
      if (!homes[i].name) return false;
      if (is_passage)
        state_.remember(values[i], homes[i]);
      else
        state_.restore(values[i], homes[i]);
    }
  }
  return true;
}

/// Places the values on whose register all predecessors agree, and lists the others.
void Joins::admit_live_values(const Block& block, Cfg cfg, bool has_back_edge) {
  const std::span<const TempId> values = liveness_.live_in(block.id, cfg);
  const std::span<const Home> homes = homes_of(block.id, cfg);
  for (uint32_t column = 0; column < values.size(); ++column) {
    Home first;
    bool has_one_name = !has_back_edge;
    bool has_one_reg = true;
    for (size_t i = column; i < homes.size(); i += values.size()) {
      if (!first.name) first = homes[i];
      has_one_name &= homes[i].name == first.name;
      has_one_reg &= !homes[i].name || homes[i].reg == first.reg;
    }
    const TempId value = values[column];
    // Nearly every loop writes scc.
    if (!first.name || !has_one_reg || (has_back_edge && first.reg == reg::scc)) {
      entrants_.push_back({value, nullptr, column, {}});
      continue;
    }
    state_.restore(value, first);
    if (!has_one_name) entrants_.push_back({value, nullptr, column, first.reg});
  }
}

/// The free register that saves the most copies: on the edges, and later where the result is bound.
PhysReg Joins::best_source(const Block& block, const Entrant& entrant) {
  const RegClass reg_class = state_.class_of(entrant.value);
  Ballot ballot;
  const auto vote = [&](PhysReg reg) {
    if (placer_.admits(reg_class, reg) && state_.file().is_free({reg, reg_class.bytes()})) ballot.add(reg);
  };
  if (!entrant.phi) {
    for_each_arrival(block, cfg_of(reg_class), entrant.column, [&](Home home) { vote(home.reg); });
    return ballot.winner();
  }
  vote(placer_.binding_plan_for(entrant.value));
  const BlockList& preds = predecessors(block, cfg_of(*entrant.phi));
  for (size_t i = 0; i < preds.size(); ++i)
    if (preds[i] < block.id && entrant.phi->operand(i).has_reg()) vote(entrant.phi->operand(i).reg());
  return ballot.winner();
}

void Joins::take(Entrant& entrant, PhysReg reg) {
  entrant.reg = reg;
  if (reg) state_.place(entrant.value, {entrant.value, reg});
}

/// Returns whether all found free registers.
bool Joins::place_entrants(const Block& block) {
  const auto is_pinned = [](const Entrant& entrant) { return entrant.phi && entrant.phi->definition().has_reg(); };
  for (Entrant& entrant : entrants_) {
    // Only code that never runs has a linear VGPR that no edge brings.
    if (const RegClass reg_class = state_.class_of(entrant.value); reg_class.is_linear_vgpr() && !entrant.reg)
      take(entrant, PhysReg(PhysReg::count - reg_class.dwords()));
    if (!is_pinned(entrant)) continue;
    if (!state_.file().is_free(entrant.phi->definition().range())) return false;
    take(entrant, entrant.phi->definition().reg());
  }
  for (Entrant& entrant : entrants_)
    if (!entrant.reg) take(entrant, best_source(block, entrant));
  bool is_complete = true;
  for (Entrant& entrant : entrants_) {
    if (entrant.reg) continue;
    take(entrant, entrant.phi ? placer_.choose(*entrant.phi, entrant.phi->definition())
                              : placer_.find_free(entrant.value, state_.class_of(entrant.value)));
    is_complete &= static_cast<bool>(entrant.reg);
  }
  return is_complete;
}

/// Makes room for the entrants. A value that moves becomes one, so the copies are on the edges.
bool Joins::repack(const Block& block) {
  mover_.move_to_start(block);
  ArenaVector<Piece>& pieces = mover_.gather();
  for (const Entrant& entrant : entrants_) {
    const RegClass reg_class = state_.class_of(entrant.value);
    if (!entrant.reg) pieces.push_back({entrant.value, reg_class});
    if (entrant.phi) mover_.piece_of(entrant.value).pin = entrant.phi->definition().reg();
  }
  if (!mover_.solve({block.line})) return false;

  for (const Piece& piece : pieces) {
    if (!piece.current || piece.reg == piece.current) continue;
    mover_.explain({piece.value, piece.reg_class, piece.current}, piece.reg);
    state_.release(piece.value);
  }
  for (const Piece& piece : pieces) {
    if (piece.reg == piece.current) continue;
    auto entrant = std::ranges::find(entrants_, piece.value, &Entrant::value);
    if (entrant == entrants_.end()) {
      const std::span<const TempId> values = liveness_.live_in(block.id, cfg_of(piece.reg_class));
      const auto column = static_cast<uint32_t>(std::ranges::find(values, piece.value) - values.begin());
      entrant = entrants_.insert(entrant, {piece.value, nullptr, column, {}});
    }
    take(*entrant, piece.reg);
  }
  return true;
}

void Joins::name_entrants(const Block& block, Builder& builder) {
  for (const Entrant& entrant : entrants_) {
    if (entrant.phi) {
      entrant.phi->definition().set_reg(entrant.reg);
      placer_.note_definition(entrant.value, entrant.reg);
      builder.append(*entrant.phi);
    } else {
      const RegClass reg_class = state_.class_of(entrant.value);
      const TempId name = state_.add_temp(reg_class);
      state_.remember(entrant.value, {name, entrant.reg});
      new_phis_.push_back({block.id, entrant.column, {name, reg_class, entrant.reg}});
    }
  }
}

// ---- The new phis ----

/// A phi that only ever sees itself and one other name, in its own register, is that other.
bool Joins::remove_if_trivial(const NewPhi& phi) {
  TempId other;
  bool is_trivial = true;
  for_each_arrival(program_.blocks[phi.block], cfg_of(phi.result.reg_class()), phi.column, [&](Home home) {
    const TempId name = replacements_.resolve(home.name);
    if (name == phi.result.temp()) return;
    is_trivial &= home.reg == phi.result.reg() && (!other || name == other);
    other = name;
  });
  if (is_trivial && other) replacements_.replace(phi.result.temp(), other);
  return is_trivial && other;
}

Instruction& Joins::build(const NewPhi& phi) {
  const Block& block = program_.blocks[phi.block];
  const RegClass reg_class = phi.result.reg_class();
  const Cfg cfg = cfg_of(reg_class);
  Instruction& instruction =
      Instruction::create(program_.arena(), cfg == Cfg::Linear ? Opcode::p_linear_phi : Opcode::p_phi, 1,
                          predecessors(block, cfg).size(), block.line);
  instruction.definition() = phi.result;
  size_t edge = 0;
  for_each_arrival(block, cfg, phi.column,
                   [&](Home home) { instruction.operand(edge++) = {home.name, reg_class, home.reg}; });
  return instruction;
}

void Joins::finish() {
  if (new_phis_.empty()) return;
  replacements_ = {scratch_, program_.temp_count()};
  // Backwards settles nested loops at once, forwards what follows from them. What is left over costs no copy.
  constexpr unsigned rounds = 4;
  for (unsigned round = 0; round < rounds; ++round) {
    std::ranges::reverse(new_phis_);
    erase_if(new_phis_, [&](const NewPhi& phi) { return remove_if_trivial(phi); });
  }

  InstructionList phis(scratch_);
  auto next = new_phis_.begin();
  for (Block& block : program_.blocks) {
    for (phis.clear(); next != new_phis_.end() && next->block == block.id; ++next)
      phis.push_back(&build(*next));
    block.instructions.insert(block.instructions.begin() + std::ssize(phis_of(block)), phis.begin(), phis.end());
    for (Instruction* instruction : block.instructions)
      for (Operand& operand : instruction->operands())
        if (operand.is_temp() && replacements_.is_replaced(operand.temp()))
          operand.set_temp(replacements_.resolve(operand.temp()));
  }
}

}  // namespace aco::ra
