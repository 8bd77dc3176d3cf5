// Liveness by path exploration (Brandner et al., "Computing Liveness Sets for SSA-Form Programs"): from each use in
// another block than the definition's, walk up the CFG until the definition. That needs no fixed point, holds for any
// graph, and takes time in proportion to the sets that it finds. One backward sweep then marks and counts.
#include "compiler/analysis/liveness.h"

#include <numeric>
#include <utility>

#include "compiler/analysis/edge_numbers.h"
#include "compiler/ir/constraints.h"
#include "compiler/ir/edges.h"

namespace aco {
namespace {

/// A quick test that spares most instructions the question for each operand.
bool may_read_late(const Instruction& instruction) {
  const auto results = instruction.definitions();
  if (results.empty() || instruction.is_salu()) return false;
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
        edges_(program, arena),
        live_at_(arena, program.temp_count()),
        uses_(arena),
        found_(arena) {}

  void run() {
    if (program_.blocks.size() > 1) explore();
    sort_into_lists();
    for (Block& block : program_.blocks)
      sweep(block);
  }

private:
  /// A block that needs the value at its start, unless it defines it.
  struct Use {
    BlockId block;
    uint32_t next;
  };
  struct Origin {
    BlockId block;
    uint32_t last_use = 0;  // In `uses_`, whose first entry ends every chain.
  };
  struct Found {
    uint32_t list;
    TempId value;
  };

  // ---- Between blocks ----

  void explore() {
    IdTable<TempId, Origin> origins(arena_, program_.temp_count());
    ArenaVector<TempId> values(arena_);
    uses_.reserve(program_.temp_count() / 2 + 1);
    uses_.emplace_back();
    const auto note_use = [&](TempId value, BlockId block) {
      Origin& origin = origins[value];
      if (origin.block == block || uses_[origin.last_use].block == block) return;
      if (origin.last_use == 0) values.push_back(value);
      uses_.push_back({block, std::exchange(origin.last_use, uses_.size())});
    };
    for (const Block& block : program_.blocks) {
      for (const Instruction* instruction : block.instructions) {
        const BlockList* preds = instruction->is_phi() ? &predecessors(block, cfg_of(*instruction)) : nullptr;
        const auto operands = instruction->operands();
        for (size_t i = 0; i < operands.size(); ++i)
          if (operands[i].is_temp()) note_use(operands[i].temp(), preds ? (*preds)[i] : block.id);
        for (const Definition result : instruction->definitions())
          if (result.is_temp()) origins[result.temp()].block = block.id;
      }
    }

    IdTable<BlockId, TempId> visitor(arena_, program_.blocks.size());
    BlockList pending(arena_);
    found_.reserve(4 * uses_.size());
    for (TempId value : values) {
      const Cfg cfg = cfg_of(program_.class_of(value));
      const auto reach = [&](BlockId block) {
        if (std::exchange(visitor[block], value) != value) pending.push_back(block);
      };
      if (origins[value].block) visitor[origins[value].block] = value;
      for (uint32_t use = origins[value].last_use; use; use = uses_[use].next)
        reach(uses_[use].block);
      while (!pending.empty()) {
        const BlockId block = pending.back();
        pending.pop_back();
        found_.push_back({static_cast<uint32_t>(list_of(block, cfg)), value});
        std::ranges::for_each(predecessors(program_.blocks[block], cfg), reach);
      }
    }
  }

  void sort_into_lists() {
    // Each count goes two places up, so that filling the lists leaves their starts behind.
    const std::span<uint32_t> starts = arena_.make_array<uint32_t>(2 * program_.blocks.size() + 2);
    for (const Found& each : found_)
      ++starts[each.list + 2];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    result_.live_in_ = arena_.make_array<TempId>(found_.size());
    for (const Found& each : found_)
      result_.live_in_[starts[each.list + 1]++] = each.value;
    result_.list_starts_ = starts;
  }

  // ---- Within a block ----

  /// Returns whether the value was dead.
  bool revive(TempId value, RegClass reg_class) {
    if (std::exchange(live_at_[value], block_) == block_) return false;
    live_ += demand_of(reg_class);
    return true;
  }

  void gather_live_out(const Block& block, Cfg cfg) {
    edges_.for_each_exit(block, cfg, [&](BlockId successor, size_t edge) {
      for (TempId value : result_.live_in(successor, cfg))
        revive(value, program_.class_of(value));
      for (const Instruction* phi : phis_of(program_.blocks[successor]))
        if (cfg_of(*phi) == cfg && phi->operand(edge).is_temp())
          revive(phi->operand(edge).temp(), phi->operand(edge).reg_class());
    });
  }

  void sweep(Block& block) {
    block_ = block.id;
    live_ = {};
    gather_live_out(block, Cfg::Logical);
    gather_live_out(block, Cfg::Linear);

    BlockDemand& demand = result_.blocks_[block.id];
    demand.instructions = arena_.make_array<RegisterDemand>(block.instructions.size());
    const std::span<Instruction* const> phis = phis_of(block);
    for (size_t i = block.instructions.size(); i-- > phis.size();) {
      demand.instructions[i] = step_back(*block.instructions[i]);
      demand.max.raise_to(demand.instructions[i]);
    }

    // Phis whose results nothing reads are dropped, and take no registers.
    std::ranges::fill(demand.instructions.first(phis.size()), live_);
    demand.max.raise_to(live_);
    for (Instruction* phi : phis)
      mark_results(*phi);
    for (Instruction* phi : phis)
      for (Operand& operand : phi->operands())
        if (operand.is_temp()) operand.set(OperandFlag::Kill, live_at_[operand.temp()] != block_);
    demand.live_in = live_;
    result_.max_.raise_to(demand.max);
  }

  /// Returns the instruction's demand.
  RegisterDemand step_back(Instruction& instruction) {
    const RegisterDemand after = live_;
    mark_results(instruction);

    const auto operands = instruction.operands();
    if (may_read_late(instruction))
      for (size_t i = 0; i < operands.size(); ++i)
        if (operands[i].is_temp() && is_read_late(instruction, i, program_.target))
          operands[i].set(OperandFlag::LateKill);

    const std::optional<size_t> tied = tied_operand(instruction);
    if (tied) mark_read(operands[*tied]);
    bool has_late_read = false;
    for (size_t i = 0; i < operands.size(); ++i) {
      if (i != tied) mark_read(operands[i]);
      has_late_read |= operands[i].has(OperandFlag::LateKill);
    }
    if (has_late_read) spread_late_marks(instruction);
    return after + effect_with(instruction, tied).excess;
  }

  void mark_results(Instruction& instruction) {
    for (Definition& result : instruction.definitions()) {
      if (result.has_reg()) reach(result.range());
      if (!result.is_temp()) continue;
      const bool is_live = std::exchange(live_at_[result.temp()], BlockId()) == block_;
      result.set(DefinitionFlag::Kill, !is_live);
      if (is_live) live_ -= demand_of(result.reg_class());
    }
  }

  void mark_read(Operand& operand) {
    if (operand.has_reg()) reach(operand.range());
    if (operand.is_temp()) operand.set(OperandFlag::Kill, revive(operand.temp(), operand.reg_class()));
  }

  void reach(RegRange range) {
    if (!is_numbered(range.first)) return;
    const auto end = static_cast<int32_t>(range.first.number() + range.dwords());
    result_.max_.raise_to(range.first.is_vgpr() ? RegisterDemand{0, end} : RegisterDemand{end, 0});
  }

  Liveness& result_;
  Program& program_;
  Arena& arena_;
  EdgeNumbers edges_;
  IdTable<TempId, BlockId> live_at_;  // A value is live at the sweep's position if this names the sweep's block.
  ArenaVector<Use> uses_;
  ArenaVector<Found> found_;
  BlockId block_;
  RegisterDemand live_;
};

Liveness::Liveness(Program& program, Arena& arena) : blocks_(arena, program.blocks.size()) {
  Builder(*this, program, arena).run();
}

DemandEffect effect_of(const Instruction& instruction) { return effect_with(instruction, tied_operand(instruction)); }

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
