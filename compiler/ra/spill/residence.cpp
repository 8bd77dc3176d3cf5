// Belady's rule in each block: when registers run out, evict the value whose next use is farthest. The demand at an
// instruction is what `Liveness` found, less the live values that are absent.
#include "compiler/ra/spill/residence.h"

#include <utility>

#include "compiler/analysis/wqm.h"
#include "compiler/ir/constraints.h"
#include "compiler/ir/edges.h"
#include "compiler/ra/spill/entry_sets.h"

namespace aco::spill {
namespace {

/// Whether the instruction makes one value from constants, wherever it stands and with no other effect.
bool is_recipe(const Instruction& instruction) {
  if (instruction.definitions().size() != 1 || std::ranges::any_of(instruction.operands(), &Operand::is_value))
    return false;
  switch (instruction.opcode()) {
  case Opcode::p_parallelcopy:
  case Opcode::p_create_vector:
  case Opcode::p_as_uniform:
  case Opcode::p_load_symbol:
  case Opcode::s_mov_b32:
  case Opcode::s_mov_b64:
  case Opcode::s_movk_i32:
  case Opcode::s_brev_b32:
  case Opcode::s_brev_b64:
  case Opcode::s_bfm_b32:
  case Opcode::s_bfm_b64: return true;
  case Opcode::v_mov_b32:
  case Opcode::v_bfrev_b32:
  case Opcode::v_mbcnt_lo_u32_b32: return !instruction.valu().is_dpp() && !instruction.valu().is_sdwa();
  default: return false;
  }
}

class ResidencePlanner {
public:
  ResidencePlanner(Plan& plan, const Liveness& liveness, int32_t limit)
      : plan_(plan),
        program_(plan.program),
        bank_(plan.bank),
        liveness_(liveness),
        limit_(limit),
        next_uses_(program_, liveness, plan.edges, plan.depths, bank_, plan.arena),
        chooser_(plan, liveness, next_uses_, limit),
        places_(plan.arena, program_.temp_count(), nowhere),
        evicted_unused_(plan.arena, program_.temp_count()),
        entrants_(plan.arena),
        residents_(plan.arena),
        values_(plan.arena),
        evictions_(plan.arena),
        reloads_(plan.arena),
        copies_(plan.arena) {}

  void run() {
    find_definitions();
    for (Block& block : program_.blocks)
      plan_block(block);
    for (const Block& block : program_.blocks)
      plan_edges(block);
  }

private:
  static constexpr uint32_t nowhere = UINT32_MAX;
  /// How much nearer a use may be, if evicting the value is cheaper than a store and a reload.
  static constexpr uint8_t stored_weight = 2;
  static constexpr uint8_t recipe_weight = 16;

  struct Resident {
    TempId value;
    Distance next_use;
    /// It cannot be evicted for the instructions before this position.
    uint32_t held_until = 0;
    uint8_t weight = 1;
    /// As for an `Entrant`, until its first use.
    bool is_speculative = false;
  };

  void find_definitions() {
    for (const Block& block : program_.blocks) {
      for (const Instruction* instruction : block.instructions) {
        for (const Definition result : instruction->definitions())
          if (bank_.holds(result))
            plan_.values[result.temp()] = {is_recipe(*instruction) ? instruction : nullptr, block.id};
      }
    }
  }

  // ---- The resident values ----

  int32_t size_of(TempId value) const { return bank_.size_of(program_.class_of(value)); }
  bool is_resident(TempId value) const { return places_[value] != nowhere; }
  Resident& resident(TempId value) { return residents_[places_[value]]; }

  Resident& admit(TempId value, Distance next_use) {
    const ValuePlan& known = plan_.values[value];
    places_[value] = static_cast<uint32_t>(residents_.size());
    residents_.push_back({value, next_use, 0,
                          known.recipe       ? recipe_weight
                          : known.is_renamed ? stored_weight
                                             : uint8_t{1}});
    return residents_.back();
  }

  void release(TempId value) {
    places_[residents_.back().value] = places_[value];
    resident(value) = residents_.back();
    residents_.pop_back();
    places_[value] = nowhere;
  }

  void evict(TempId value) {
    // It had better not enter the block at all: that may save a reload on an edge, and the store of a phi.
    if (resident(value).is_speculative)
      evicted_unused_[value] = block_->id;
    else
      evictions_.push_back({site_, value});
    absent_ += size_of(value);
    release(value);
  }

  // ---- Blocks ----

  void plan_block(Block& block) {
    block_ = &block;
    next_uses_.measure(block);
    absent_ = chooser_.choose(block, entrants_);
    for (const Entrant entrant : entrants_)
      admit(entrant.value, next_uses_.first_use(entrant.value)).is_speculative = entrant.is_speculative;

    evictions_.clear();
    reloads_.clear();
    const Distance* later_uses = next_uses_.later_uses().data();
    for (auto position = static_cast<uint32_t>(phis_of(block).size()); position < block.instructions.size();
         ++position) {
      const Instruction& instruction = *block.instructions[position];
      plan_instruction(position, later_uses);
      later_uses += instruction.operands().size() + instruction.definitions().size();
    }

    BlockPlan& result = plan_.blocks[block.id];
    values_.clear();
    for (const Entrant entrant : entrants_)
      if (evicted_unused_[entrant.value] != block.id) values_.push_back(entrant.value);
    result.entry = plan_.keep(values_);
    result.evictions = plan_.keep(evictions_);
    result.reloads = plan_.keep(reloads_);
    result.tail = tail_of(block, bank_.cfg());
    mark_spilled_phis(block);

    values_.clear();
    for (; !residents_.empty(); release(residents_.back().value))
      values_.push_back(residents_.back().value);
    result.exit = plan_.keep(values_);
  }

  void mark_spilled_phis(const Block& block) {
    for (const Instruction* phi : phis_of(block))
      if (const Definition result = phi->definition(); bank_.holds(result))
        plan_.values[result.temp()].is_spilled_phi = !result.has(DefinitionFlag::Kill);
    for (const TempId value : plan_.blocks[block.id].entry)
      if (plan_.values[value].home == block.id) plan_.values[value].is_spilled_phi = false;
  }

  // ---- Instructions ----

  /// Whether the instruction at `position` turns the helper lanes off for the next. No code may come between the two.
  bool opens_pair(uint32_t position) const {
    const InstructionList& list = block_->instructions;
    return position + 1 < list.size() && suspends_helpers(program_, *list[position], *list[position + 1]);
  }

  /// Before other instructions exec may lack lanes that hold values, or scratch may not be set up.
  bool may_evict_before(const Instruction& instruction) const {
    if (instruction.is(Opcode::p_startpgm)) return false;
    return !bank_.is_vector() || instruction.is(Opcode::p_logical_end) || handles_vgprs(instruction);
  }

  void plan_instruction(uint32_t position, const Distance* later_uses) {
    Instruction& instruction = *block_->instructions[position];
    const bool is_first_of_pair = opens_pair(position);
    site_ = position && opens_pair(position - 1) ? position - 1 : position;
    if (is_first_of_pair) fetch_operands(*block_->instructions[position + 1], position + 1);
    fetch_operands(instruction, position);

    const auto operands = instruction.operands();
    const auto results = instruction.definitions();
    for (size_t i = 0; i < operands.size(); ++i)
      if (bank_.holds(operands[i])) resident(operands[i].temp()).next_use = later_uses[i];
    const int32_t demand = bank_.share_of(liveness_.demands(block_->id)[position]);
    if (demand - absent_ > limit_ && may_evict_before(instruction) && !make_room(demand, position))
      evict_operands(instruction, demand, position);

    for (const Operand operand : operands)
      if (bank_.holds(operand) && operand.has(OperandFlag::Kill)) release(operand.temp());
    for (size_t i = 0; i < results.size(); ++i)
      if (bank_.holds(results[i]) && !results[i].has(DefinitionFlag::Kill))
        admit(results[i].temp(), later_uses[operands.size() + i]).held_until = is_first_of_pair ? position + 2 : 0;
  }

  void fetch_operands(const Instruction& instruction, uint32_t position) {
    for (const Operand operand : instruction.operands()) {
      if (!bank_.holds(operand)) continue;
      const TempId value = operand.temp();
      if (!is_resident(value)) {
        if (position != site_ && defines(*block_->instructions[site_], value)) continue;
        plan_.values[value].is_renamed = true;
        reloads_.push_back({site_, value});
        absent_ -= size_of(value);
        admit(value, position);
      }
      resident(value).held_until = std::max(resident(value).held_until, position + 1);
      resident(value).is_speculative = false;
    }
  }

  static bool defines(const Instruction& instruction, TempId value) {
    return std::ranges::count(instruction.definitions(), value, &Definition::temp) != 0;
  }

  /// Returns whether the values that the instruction does not read were enough.
  bool make_room(int32_t demand, uint32_t position) {
    while (demand - absent_ > limit_) {
      TempId victim;
      uint64_t best = 0;
      for (const Resident& each : residents_) {
        const uint64_t merit = (uint64_t{each.next_use - position} + 1) * each.weight;
        if (merit <= best || each.held_until > position) continue;
        best = merit;
        victim = each.value;
      }
      if (!victim) return false;
      evict(victim);
    }
    return true;
  }

  /// The last resort: operands that live on are stored beforehand, so that the results can take their registers.
  void evict_operands(Instruction& instruction, int32_t demand, uint32_t position) {
    const int32_t after = demand - bank_.share_of(effect_of(instruction).excess);
    const auto operands = instruction.operands();
    const auto is_evictable = [&](Operand operand) {
      return bank_.holds(operand) && !operand.has(OperandFlag::LateKill) && is_resident(operand.temp()) &&
             resident(operand.temp()).held_until == position + 1 &&
             (site_ == position || !defines(*block_->instructions[site_], operand.temp()));
    };
    for (const Operand operand : operands)
      if (bank_.holds(operand) && operand.has(OperandFlag::Kill)) resident(operand.temp()).held_until = 0;

    // `effect_of` goes by the marks, so a copy of the instruction has the evicted operands marked as killed.
    Instruction& trial = instruction.clone(plan_.arena);
    const auto try_operand = [&](size_t index) {
      if (!is_evictable(operands[index])) return;
      if (after + bank_.share_of(effect_of(trial).excess) - absent_ <= limit_) return;
      trial.operand(index).set(OperandFlag::Kill);
      evict(operands[index].temp());
    };
    if (const std::optional<size_t> tied = tied_operand(instruction)) try_operand(*tied);
    for (size_t i = 0; i < operands.size(); ++i)
      try_operand(i);
  }

  // ---- Edges ----

  void plan_edges(const Block& block) {
    BlockPlan& result = plan_.blocks[block.id];
    for (const TempId value : result.exit)
      admit(value, 0);
    values_.clear();
    copies_.clear();
    plan_.edges.for_each_exit(block, bank_.cfg(), [&](BlockId successor, size_t edge) {
      for (const Instruction* phi : phis_of(program_.blocks[successor]))
        if (bank_.holds(phi->definition()) && plan_.values[phi->definition().temp()].is_spilled_phi)
          copy_to_slot(phi->definition().temp(), phi->operand(edge));
    });
    plan_.edges.for_each_exit(block, bank_.cfg(), [&](BlockId successor, size_t edge) {
      for (const TempId value : plan_.blocks[successor].entry)
        if (plan_.values[value].home != successor) reload_on_edge(value);
      for (const Instruction* phi : phis_of(program_.blocks[successor])) {
        const Definition merged = phi->definition();
        if (bank_.holds(merged) && !merged.has(DefinitionFlag::Kill) && !plan_.values[merged.temp()].is_spilled_phi &&
            bank_.holds(phi->operand(edge)))
          reload_on_edge(phi->operand(edge).temp());
      }
    });
    result.edge_copies = plan_.keep(copies_);
    result.edge_reloads = plan_.keep(values_);
    while (!residents_.empty())
      release(residents_.back().value);
  }

  void copy_to_slot(TempId result, Operand source) {
    if (source.is_undefined()) return;
    if (source.is_temp()) plan_.values[source.temp()].is_renamed = true;
    copies_.push_back({result, source, source.is_temp() && is_resident(source.temp())});
  }

  void reload_on_edge(TempId value) {
    if (is_resident(value)) return;
    plan_.values[value].is_renamed = true;
    values_.push_back(value);
    admit(value, 0);
  }

  Plan& plan_;
  Program& program_;
  Bank bank_;
  const Liveness& liveness_;
  int32_t limit_;
  NextUses next_uses_;
  EntryChooser chooser_;
  IdTable<TempId, uint32_t> places_;  // In `residents_`.
  IdTable<TempId, BlockId> evicted_unused_;
  ArenaVector<Entrant> entrants_;
  ArenaVector<Resident> residents_;
  ArenaVector<TempId> values_;
  ArenaVector<Event> evictions_;
  ArenaVector<Event> reloads_;
  ArenaVector<SlotCopy> copies_;
  Block* block_ = nullptr;
  uint32_t site_ = 0;   // Where the code for the current instruction goes.
  int32_t absent_ = 0;  // The registers that the live values outside `residents_` would take.
};

}  // namespace

void plan_residence(Plan& plan, const Liveness& liveness, int32_t limit) {
  ResidencePlanner(plan, liveness, limit).run();
}

}  // namespace aco::spill
