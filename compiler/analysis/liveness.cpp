// Liveness by path exploration (Brandner et al., "Computing Liveness Sets for SSA-Form Programs"): from each use in
// another block than the definition's, walk up the CFG until the definition. That holds for any graph, and takes
// time in proportion to the sets that it finds; 64 values walk together. One backward sweep then marks and counts.
#include "compiler/analysis/liveness.h"

#include <bit>
#include <numeric>
#include <ranges>
#include <utility>

#include "compiler/analysis/availability.h"
#include "compiler/analysis/edge_numbers.h"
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
           return operand.is_value() && operand.reg() != reg::exec;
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
        edges_(program, arena),
        live_at_(arena, program.temp_count()),
        uses_(arena),
        walked_(arena),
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
  /// A bit for each value of a batch.
  static constexpr uint32_t batch_size = 64;
  struct Masks {
    uint64_t defined = 0;
    uint64_t live = 0;
    uint64_t news = 0;  // Live, and not yet passed on to the predecessors.
  };
  struct Found {
    uint32_t list;
    uint32_t batch;  // Its start in `walked_`.
    uint64_t bits = 0;
  };

  // ---- Between blocks ----

  void explore() {
    origins_ = {arena_, program_.temp_count()};
    ArenaVector<TempId> values(arena_);
    uses_.reserve(program_.temp_count() / 2 + 1);
    uses_.emplace_back();
    const auto note_use = [&](TempId value, BlockId block) {
      Origin& origin = origins_[value];
      if (origin.block == block || uses_[origin.last_use].block == block) return;
      if (origin.last_use == 0) values.push_back(value);
      uses_.push_back({block, std::exchange(origin.last_use, uses_.size())});
    };
    for (const Block& block : program_.blocks) {
      for (const Instruction* instruction : block.instructions) {
        const auto operands = instruction->operands();
        if (instruction->is_phi()) {
          const BlockList& preds = predecessors(block, cfg_of(*instruction));
          for (size_t i = 0; i < operands.size(); ++i)
            if (operands[i].is_temp()) note_use(operands[i].temp(), preds[i]);
        } else {
          for (const Operand operand : operands)
            if (operand.is_temp() && origins_[operand.temp()].block != block.id) note_use(operand.temp(), block.id);
        }
        for (const Definition result : instruction->definitions())
          if (result.is_temp()) origins_[result.temp()].block = block.id;
      }
    }

    masks_ = {arena_, program_.blocks.size()};
    found_.reserve(4 * program_.blocks.size());
    for (const Cfg cfg : {Cfg::Logical, Cfg::Linear}) {
      const auto first = static_cast<uint32_t>(walked_.size());
      std::ranges::copy_if(values, std::back_inserter(walked_),
                           [&](TempId value) { return cfg_of(program_.class_of(value)) == cfg; });
      for (uint32_t batch = first; batch < walked_.size(); batch += batch_size)
        walk(batch, cfg);
    }
  }

  /// Walks up from the uses of a batch of values at once, always going on with the last block that has news.
  void walk(uint32_t batch, Cfg cfg) {
    const std::span<const TempId> values =
        std::span(walked_).subspan(batch, std::min<size_t>(batch_size, walked_.size() - batch));
    const size_t first_found = found_.size();
    uint32_t cursor = 0;
    size_t waiting = 0;
    const auto reach = [&](BlockId block, uint64_t bits) {
      Masks& masks = masks_[block];
      bits &= ~(masks.defined | masks.live);
      if (!bits) return;
      if (!masks.live) found_.push_back({static_cast<uint32_t>(list_of(block, cfg)), batch});
      waiting += !masks.news;
      masks.live |= bits;
      masks.news |= bits;
      cursor = std::max(cursor, block.index() + 1);
    };
    for (size_t bit = 0; bit < values.size(); ++bit) {
      const Origin origin = origins_[values[bit]];
      if (origin.block) masks_[origin.block].defined |= uint64_t{1} << bit;
      for (uint32_t use = origin.last_use; use; use = uses_[use].next)
        reach(uses_[use].block, uint64_t{1} << bit);
    }
    while (waiting) {
      const BlockId block(--cursor);
      const uint64_t news = std::exchange(masks_[block].news, 0);
      if (!news) continue;
      --waiting;
      for (BlockId pred : predecessors(program_.blocks[block], cfg))
        reach(pred, news);
    }
    for (Found& each : std::span(found_).subspan(first_found))
      each.bits = std::exchange(masks_[BlockId(each.list / 2)].live, 0);
    for (const TempId value : values)
      if (origins_[value].block) masks_[origins_[value].block].defined = 0;
  }

  void sort_into_lists() {
    // Each count goes two places up, so that filling the lists leaves their starts behind.
    const std::span<uint32_t> starts = arena_.make_array<uint32_t>(2 * program_.blocks.size() + 2);
    for (const Found& each : found_)
      starts[each.list + 2] += std::popcount(each.bits);
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    result_.live_in_ = arena_.make_array<TempId>(starts.back());
    list_demands_ = arena_.make_array<RegisterDemand>(2 * program_.blocks.size());
    const std::span<RegisterDemand> sizes = arena_.make_array<RegisterDemand>(walked_.size());
    std::ranges::transform(walked_, sizes.begin(), [&](TempId value) { return demand_of(program_.class_of(value)); });
    for (const Found& each : found_) {
      RegisterDemand total;
      uint32_t next = starts[each.list + 1];
      for (uint64_t rest = each.bits; rest; rest &= rest - 1) {
        const size_t index = each.batch + std::countr_zero(rest);
        result_.live_in_[next++] = walked_[index];
        total += sizes[index];
      }
      starts[each.list + 1] = next;
      list_demands_[each.list] += total;
    }
    result_.list_starts_ = starts;
  }

  // ---- Within a block ----

  /// Returns whether the value was dead.
  bool revive(TempId value) { return std::exchange(live_at_[value], block_) != block_; }

  /// Makes the values live that the successors on one CFG need, and returns what they take.
  RegisterDemand gather_live_in_of_successors(const Block& block, Cfg cfg) {
    const BlockList& exits = successors(block, cfg);
    if (exits.empty()) return {};
    const BlockId here = block.id;
    for (const TempId value : result_.live_in(exits[0], cfg))
      live_at_[value] = here;
    RegisterDemand live = list_demands_[list_of(exits[0], cfg)];
    for (const BlockId successor : std::span(exits).subspan(1))
      for (const TempId value : result_.live_in(successor, cfg))
        if (std::exchange(live_at_[value], here) != here) live += demand_of(program_.class_of(value));
    return live;
  }

  RegisterDemand gather_phi_operands(const Block& block, Cfg cfg) {
    RegisterDemand live;
    edges_.for_each_exit(block, cfg, [&](BlockId successor, size_t edge) {
      for (const Instruction* phi : phis_of(program_.blocks[successor]))
        if (cfg_of(*phi) == cfg && phi->operand(edge).is_temp() && revive(phi->operand(edge).temp()))
          live += demand_of(phi->operand(edge).reg_class());
    });
    return live;
  }

  void sweep(Block& block) {
    BlockDemand& demand = result_.blocks_[block.id];
    demand.live_in = list_demands_[list_of(block.id, Cfg::Logical)] + list_demands_[list_of(block.id, Cfg::Linear)];
    demand.instructions = arena_.make_array<RegisterDemand>(block.instructions.size(), demand.live_in);
    // Structured control flow has many blocks that only pass values on.
    if (std::ranges::all_of(block.instructions, is_idle)) {
      demand.max = demand.live_in;
      return result_.max_.raise_to(demand.max);
    }
    block_ = block.id;
    RegisterDemand live = gather_live_in_of_successors(block, Cfg::Logical);
    live += gather_live_in_of_successors(block, Cfg::Linear);
    live += gather_phi_operands(block, Cfg::Logical);
    live += gather_phi_operands(block, Cfg::Linear);
    const std::span<Instruction* const> phis = phis_of(block);
    RegisterDemand most;
    for (size_t i = block.instructions.size(); i-- > phis.size();) {
      demand.instructions[i] = step_back(*block.instructions[i], live);
      most.raise_to(demand.instructions[i]);
    }

    // Phis whose results nothing reads are dropped, and take no registers.
    std::ranges::fill(demand.instructions.first(phis.size()), live);
    most.raise_to(live);
    for (Instruction* phi : phis) {
      Definition& result = phi->definition();
      if (result.has_reg()) reach(result.range());
      mark_result(result);
    }
    for (Instruction* phi : phis)
      for (Operand& operand : phi->operands())
        if (operand.is_temp()) operand.set(OperandFlag::Kill, live_at_[operand.temp()] != block_);

    demand.max = most;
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
    const bool kills_tied = tied && operands[*tied].is_temp() && revive(operands[*tied].temp());
    bool is_constrained = tied.has_value();
    for (Operand& operand : operands) {
      if (operand.has_reg()) reach(operand.range());
      if (!operand.is_temp()) continue;
      is_constrained |= operand.has_reg() || operand.has(OperandFlag::LateKill);
      const bool is_last = revive(operand.temp());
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
  EdgeNumbers edges_;
  IdTable<TempId, BlockId> live_at_;  // A value is live at the sweep's position if this names the sweep's block.
  IdTable<TempId, Origin> origins_;
  IdTable<BlockId, Masks> masks_;
  ArenaVector<Use> uses_;
  ArenaVector<TempId> walked_;
  ArenaVector<Found> found_;
  std::span<RegisterDemand> list_demands_;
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
