// One sweep from the last instruction to the first finds the live sets, marks and counts. What a back edge carries it
// cannot know yet, so before it enters a loop, `LiveRangeWalk` finds that for all the loops in there.
#include "compiler/analysis/liveness.h"

#include <ranges>
#include <utility>

#include "compiler/analysis/live_range_walk.h"
#include "compiler/ir/constraints.h"
#include "compiler/ir/edges.h"

namespace aco {
namespace {

bool is_linear_vgpr(Operand operand) { return operand.reg_class().is_linear_vgpr(); }

/// A quick test that spares most instructions the question for each operand.
bool may_read_late(const Instruction& instruction) {
  const auto results = instruction.definitions();
  if (results.empty() || instruction.is_salu()) return false;
  if (instruction.is(Opcode::p_split_vector) || instruction.is(Opcode::p_create_vector))
    return results[0].reg_class().is_linear_vgpr() || std::ranges::any_of(instruction.operands(), is_linear_vgpr);
  if (!instruction.is_valu()) return !instruction.is_memory() || instruction.format() == Format::Mimg;
  return results.back().is_sgpr() || instruction.info().traits.has_any({Trait::EarlyClobber, Trait::Wmma});
}

bool is_read_late(const Instruction& instruction, size_t index, const Target& target) {
  const Operand operand = instruction.operand(index);
  const auto results = instruction.definitions();
  // The allocator keeps linear VGPRs apart from the others, so neither can take over from the other.
  const bool has_linear = operand.reg_class().is_linear_vgpr() || results[0].reg_class().is_linear_vgpr();
  if (has_linear && operand.is_vgpr() && results[0].is_vgpr()) return true;
  if (instruction.is(Opcode::p_init_scratch)) return index == 1;
  // Only copies and their kin have more results than this, and they read first.
  constexpr size_t most_results = 6;
  for (size_t i = 0; i < std::min(results.size(), most_results); ++i)
    if (results[i].is_vgpr() == operand.is_vgpr() && clobbers_early(instruction, i, index, target)) return true;
  return false;
}

void mark_late_reads(Instruction& instruction, const Target& target) {
  for (size_t i = 0; i < instruction.operands().size(); ++i)
    if (instruction.operand(i).is_temp() && is_read_late(instruction, i, target))
      instruction.operand(i).set(OperandFlag::LateKill);
}

/// One late read makes every read of the value late, so that the one with the kill tells.
void spread_late_marks(Instruction& instruction) {
  for (const Operand& late : instruction.operands()) {
    if (!late.is_temp() || !late.has(OperandFlag::LateKill)) continue;
    for (Operand& other : instruction.operands())
      if (other.temp() == late.temp()) other.set(OperandFlag::LateKill);
  }
}

bool is_overwritten(const Instruction& instruction, Operand operand) {
  return is_numbered(operand.reg()) && instruction.writes(operand.range());
}

/// How long an operand that asks for a register needs a copy of its value there.
enum class CopyLife : uint8_t { None, Reading, Throughout };

/// The value itself can be in one of the places that are asked for; if it outlasts the reads, not in a result's.
CopyLife copy_for(const Instruction& instruction, size_t index) {
  const auto operands = instruction.operands();
  const Operand operand = operands[index];
  const bool is_late = operand.has(OperandFlag::LateKill);
  const auto kills = [&](Operand other) { return other.temp() == operand.temp() && other.has(OperandFlag::Kill); };
  const auto must_leave = [&](Operand place) {
    return is_overwritten(instruction, place) && (is_late || std::ranges::none_of(operands, kills));
  };
  bool has_other_place = false;
  for (const Operand earlier : operands.first(index)) {
    if (earlier.temp() != operand.temp() || !earlier.has_reg()) continue;
    if (earlier.reg() == operand.reg()) return CopyLife::None;
    has_other_place |= !must_leave(earlier);
  }
  if (must_leave(operand)) return CopyLife::Reading;
  if (!has_other_place) return CopyLife::None;
  return is_late ? CopyLife::Throughout : CopyLife::Reading;
}

RegisterDemand demand_up_to(RegRange range) {
  const auto end = static_cast<int32_t>(range.first.number() + range.dwords());
  return range.first.is_vgpr() ? RegisterDemand{0, end} : RegisterDemand{end, 0};
}

bool is_idle(const Instruction* instruction) {
  return instruction->definitions().empty() && std::ranges::none_of(instruction->operands(), [](Operand operand) {
           return operand.is_temp() || (operand.is_value() && operand.reg() != reg::exec);
         });
}

DemandEffect effect_with(const Instruction& instruction, std::optional<size_t> tied) {
  RegisterDemand killed;
  RegisterDemand copies;   // In use only while the operands are read.
  RegisterDemand passing;  // In use only while the results are written.
  RegisterDemand born;
  const auto operands = instruction.operands();
  for (size_t i = 0; i < operands.size(); ++i) {
    const Operand operand = operands[i];
    if (!operand.is_temp()) continue;
    const RegisterDemand size = demand_of(operand.reg_class());
    const bool is_killed = operand.has(OperandFlag::Kill);
    const bool is_late = operand.has(OperandFlag::LateKill);
    if (is_killed) killed += size;
    if (is_killed && is_late) passing += size;
    if (i == tied) {
      if (!is_killed || is_late) copies += size;
    } else if (operand.has_reg()) {
      const CopyLife life = copy_for(instruction, i);
      if (life != CopyLife::None) copies += size;
      if (life == CopyLife::Throughout) passing += size;
    }
  }
  for (const Definition result : instruction.definitions()) {
    if (result.is_temp() && !result.has(DefinitionFlag::Kill))
      born += demand_of(result.reg_class());
    else if (!result.has_reg() || is_numbered(result.reg()))
      passing += demand_of(result.reg_class());
  }
  DemandEffect effect{born - killed, passing};
  effect.excess.raise_to(copies - effect.change);
  return effect;
}

}  // namespace

class Liveness::Builder {
public:
  Builder(Liveness& result, Program& program, Arena& arena)
      : result_(result),
        program_(program),
        arena_(arena),
        live_at_(arena, program.temp_count()),
        phi_edges_(arena, program.blocks.size()),
        revived_{arena, arena} {}

  void run() {
    list_phi_edges();
    for (size_t end = program_.blocks.size(); end > 0;) {
      const size_t first = solve_back_edges(BlockId(end - 1)).index();
      while (end > first)
        sweep(program_.blocks[BlockId(--end)]);
    }
  }

private:
  /// An edge that leads to phis.
  struct PhiEdge {
    std::span<Instruction* const> phis;
    uint32_t operand;
    Cfg cfg;
    const PhiEdge* next;  // From the same block.
  };

  // ---- Between blocks ----

  void list_phi_edges() {
    size_t instructions = 0;
    for (const Block& block : program_.blocks) {
      instructions += block.instructions.size();
      const std::span<Instruction* const> phis = phis_of(block);
      if (phis.empty()) continue;
      for (const Cfg cfg : both_cfgs) {
        if (std::ranges::none_of(phis, [&](const Instruction* phi) { return cfg_of(*phi) == cfg; })) continue;
        uint32_t operand = 0;
        for (const BlockId pred : predecessors(block, cfg))
          phi_edges_[pred] = arena_.make_array(1, PhiEdge{phis, operand++, cfg, phi_edges_[pred]}).data();
      }
    }
    unused_demands_ = arena_.make_array<RegisterDemand>(instructions);
  }

  /// Calls `visit` with each temporary that a phi reads at the end of the block.
  template <typename Visitor>
  void for_each_phi_read(const Block& block, Visitor visit) const {
    for (const PhiEdge* edge = phi_edges_[block.id]; edge; edge = edge->next)
      for (const Instruction* phi : edge->phis)
        if (cfg_of(*phi) == edge->cfg && phi->operand(edge->operand).is_temp()) visit(phi->operand(edge->operand));
  }

  /// Finds the sets that the back edges from `last` carry, and from the blocks that they span. Returns the first such.
  BlockId solve_back_edges(BlockId last) {
    BlockId first(last.index() + 1);
    for (uint32_t index = last.index() + 1; index-- > std::min(first, last).index();)
      for (const Cfg cfg : both_cfgs)
        if (const BlockList& exits = successors(program_.blocks[BlockId(index)], cfg); !exits.empty())
          first = std::min(first, exits.front());
    if (first > last) return last;

    if (!walk_) walk_.emplace(program_, arena_);
    for (uint32_t index = first.index(); index <= last.index(); ++index)
      tell_walk(program_.blocks[BlockId(index)], last);
    for (const Cfg cfg : both_cfgs) {
      uint32_t index = first.index();
      for (const ArenaVector<TempId>& values : walk_->solve(cfg, first, last)) {
        LiveSet& set = result_.blocks_[BlockId(index++)].on(cfg);
        set.values = values;
        for (const TempId value : values)
          set.demand += demand_of(program_.class_of(value));
      }
    }
    return first;
  }

  /// The blocks after `last` have been swept.
  void tell_walk(const Block& block, BlockId last) {
    LiveRangeWalk& walk = *walk_;
    for (const Instruction* instruction : block.instructions) {
      if (!instruction->is_phi())
        for (const Operand operand : instruction->operands())
          if (operand.is_temp()) walk.note_use(operand.temp(), block.id);
      for (const Definition result : instruction->definitions())
        if (result.is_temp()) walk.note_definition(result.temp(), block.id);
    }
    for_each_phi_read(block, [&](Operand operand) { walk.note_use(operand.temp(), block.id); });
    for (const Cfg cfg : both_cfgs)
      for (const BlockId successor : successors(block, cfg))
        if (successor > last)
          for (const TempId value : result_.live_in(successor, cfg))
            walk.note_use(value, block.id);
  }

  // ---- Within a block ----

  /// Returns whether the value was dead.
  bool revive(TempId value, Cfg cfg) {
    if (std::exchange(live_at_[value], block_) == block_) return false;
    revived_[static_cast<unsigned>(cfg)].push_back(value);
    return true;
  }
  bool revive(const Operand& operand) { return revive(operand.temp(), cfg_of(operand.reg_class())); }

  /// Starts each of the block's sets as that of its first successor, and returns whether the others need no more.
  bool inherit(const Block& block) {
    bool is_complete = !phi_edges_[block.id];
    for (const Cfg cfg : both_cfgs) {
      const BlockList& exits = successors(block, cfg);
      const LiveSet set = exits.empty() ? LiveSet() : result_.blocks_[exits[0]].on(cfg);
      for (size_t i = 1; i < exits.size(); ++i)
        is_complete &= result_.live_in(exits[i], cfg).data() == set.values.data();
      inherited_[static_cast<unsigned>(cfg)] = set;
    }
    return is_complete;
  }

  /// Makes the values live that the successors need, and returns what they take.
  RegisterDemand start_at_end(const Block& block) {
    const BlockId here = block_ = block.id;
    RegisterDemand live;
    for (const Cfg cfg : both_cfgs) {
      const LiveSet& inherited = inherited_[static_cast<unsigned>(cfg)];
      for (const TempId value : inherited.values)
        live_at_[value] = here;
      live += inherited.demand;
      const BlockList& exits = successors(block, cfg);
      for (size_t i = 1; i < exits.size(); ++i)
        for (const TempId value : result_.live_in(exits[i], cfg))
          if (revive(value, cfg)) live += demand_of(program_.class_of(value));
    }
    for_each_phi_read(block, [&](Operand operand) {
      if (revive(operand)) live += demand_of(operand.reg_class());
    });
    return live;
  }

  /// What is still live, now that the sweep is at the block's start.
  LiveSet survivors(Cfg cfg) {
    const LiveSet& inherited = inherited_[static_cast<unsigned>(cfg)];
    ArenaVector<TempId>& revived = revived_[static_cast<unsigned>(cfg)];
    const BlockId here = block_;
    const auto is_dead = [&](TempId value) { return live_at_[value] != here; };
    erase_if(revived, is_dead);
    if (revived.empty() && std::ranges::none_of(inherited.values, is_dead)) return inherited;

    const std::span<TempId> values = arena_.make_array<TempId>(inherited.values.size() + revived.size());
    RegisterDemand demand = inherited.demand;
    size_t count = 0;
    for (const TempId value : inherited.values) {
      if (is_dead(value))
        demand -= demand_of(program_.class_of(value));
      else
        values[count++] = value;
    }
    for (const TempId value : revived) {
      demand += demand_of(program_.class_of(value));
      values[count++] = value;
    }
    revived.clear();
    return {values.first(count), demand};
  }

  void sweep(Block& block) {
    BlockFacts& facts = result_.blocks_[block.id];
    facts.instructions = unused_demands_.last(block.instructions.size());
    unused_demands_ = unused_demands_.first(unused_demands_.size() - block.instructions.size());
    // Structured control flow has many blocks that only pass values on.
    if (inherit(block) && std::ranges::all_of(block.instructions, is_idle)) {
      std::ranges::copy(inherited_, facts.live_in);
      facts.max = result_.demand_in(block.id);
      std::ranges::fill(facts.instructions, facts.max);
      return result_.max_.raise_to(facts.max);
    }
    RegisterDemand live = start_at_end(block);
    const std::span<Instruction* const> phis = phis_of(block);
    RegisterDemand most;
    for (size_t i = block.instructions.size(); i-- > phis.size();) {
      facts.instructions[i] = step_back(*block.instructions[i], live);
      most.raise_to(facts.instructions[i]);
    }

    // Phis whose results nothing reads are dropped, and take no registers.
    std::ranges::fill(facts.instructions.first(phis.size()), live);
    most.raise_to(live);
    for (Instruction* phi : phis) {
      Definition& result = phi->definition();
      if (result.has_reg()) reach(result.range());
      mark_result(result);
    }
    for (Instruction* phi : phis)
      for (Operand& operand : phi->operands())
        if (operand.is_temp()) operand.set(OperandFlag::Kill, live_at_[operand.temp()] != block_);

    for (const Cfg cfg : both_cfgs)
      facts.on(cfg) = survivors(cfg);
    facts.max = most;
    result_.max_.raise_to(most);
  }

  /// Takes `live` from after the instruction to before it, and returns the instruction's demand.
  RegisterDemand step_back(Instruction& instruction, RegisterDemand& live) {
    const RegisterDemand after = live;
    RegisterDemand demand = after;
    for (Definition& result : instruction.definitions()) {
      if (result.has_reg()) reach(result.range());
      if (mark_result(result))
        live -= demand_of(result.reg_class());
      else if (!result.has_reg() || is_numbered(result.reg()))
        demand += demand_of(result.reg_class());
    }

    const auto operands = instruction.operands();
    if (operands.empty()) return demand;
    if (may_read_late(instruction)) mark_late_reads(instruction, program_.target);
    const std::optional<size_t> tied = tied_operand(instruction);
    const bool kills_tied = tied && operands[*tied].is_temp() && revive(operands[*tied]);
    bool is_constrained = tied.has_value();
    for (Operand& operand : operands) {
      if (operand.has_reg()) reach(operand.range());
      if (!operand.is_temp()) continue;
      is_constrained |= operand.has_reg() || operand.has(OperandFlag::LateKill);
      const bool is_last = revive(operand);
      operand.set(OperandFlag::Kill, is_last);
      if (is_last) live += demand_of(operand.reg_class());
    }
    if (kills_tied) {
      operands[*tied].set(OperandFlag::Kill);
      live += demand_of(operands[*tied].reg_class());
    }
    if (!is_constrained) {
      demand.raise_to(live);
      return demand;
    }
    spread_late_marks(instruction);
    return after + effect_with(instruction, tied).excess;
  }

  /// Returns whether something reads the result.
  bool mark_result(Definition& result) {
    if (!result.is_temp()) return false;
    const bool is_live = std::exchange(live_at_[result.temp()], BlockId()) == block_;
    result.set(DefinitionFlag::Kill, !is_live);
    return is_live;
  }

  void reach(RegRange range) {
    if (is_numbered(range.first)) result_.max_.raise_to(demand_up_to(range));
  }

  Liveness& result_;
  Program& program_;
  Arena& arena_;
  IdTable<TempId, BlockId> live_at_;  // A value is live at the sweep's position if this names the sweep's block.
  IdTable<BlockId, const PhiEdge*> phi_edges_;
  std::optional<LiveRangeWalk> walk_;
  std::span<RegisterDemand> unused_demands_;
  // For each CFG, what the block's first successor needs, and what else has been live in the block.
  LiveSet inherited_[2];
  ArenaVector<TempId> revived_[2];
  BlockId block_;
};

Liveness::Liveness(Program& program, Arena& arena) : blocks_(arena, program.blocks.size()) {
  Builder(*this, program, arena).run();
}

DemandEffect effect_of(const Instruction& instruction) { return effect_with(instruction, tied_operand(instruction)); }

// Takes each value to live from its definition to its last use in the order of the blocks. What is live at a loop's
// header may also be live anywhere in the loop.
RegisterDemand bound_on_demand(const Program& program, Arena& arena) {
  constexpr RegisterDemand plenty{PhysReg::count, PhysReg::count};  // Past every limit, and far from overflow.
  IdTable<TempId, bool> is_live(arena, program.temp_count());
  RegisterDemand live;
  RegisterDemand peak;
  RegisterDemand carried;
  for (const Block& block : std::views::reverse(program.blocks)) {
    for (const Instruction* instruction : std::views::reverse(block.instructions)) {
      RegisterDemand named;
      const auto count = [&](auto value) {
        named += demand_of(value.reg_class());
        if (value.has_reg() && is_numbered(value.reg())) peak.raise_to(demand_up_to(value.range()));
      };
      for (const Definition result : instruction->definitions()) {
        count(result);
        if (result.is_temp() && std::exchange(is_live[result.temp()], false)) live -= demand_of(result.reg_class());
      }
      for (const Operand operand : instruction->operands()) {
        if (!operand.is_temp()) continue;
        count(operand);
        if (!std::exchange(is_live[operand.temp()], true)) live += demand_of(operand.reg_class());
      }
      peak.raise_to(live + named);
    }
    if (has_back_edge(block) && !carried.exceeds(plenty)) carried += live;
  }
  return peak + carried;
}

void forget_kills(Program& program) {
  for (Block& block : program.blocks) {
    for (Instruction* instruction : block.instructions) {
      for (Operand& operand : instruction->operands())
        operand.set(OperandFlag::Kill, false);
      for (Definition& result : instruction->definitions())
        result.set(DefinitionFlag::Kill, false);
    }
  }
}

}  // namespace aco
