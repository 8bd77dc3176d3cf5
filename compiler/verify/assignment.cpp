// Proves a register assignment right, knowing nothing of how it was made.
//
// In SSA form a value stays in the register of its definition, which dominates every use. So a use finds its value
// exactly if it names that register, and no path from the definition to the use writes one of its bytes. Such a path
// has up to three parts: the rest of the defining block, some whole blocks, and the start of the using block.
//
// One sweep over the instructions settles the first and the last part, and collects the bytes that each block writes.
// Then the fact "this value must be intact at the end of the block" flows backwards from the uses of each value to its
// definition, over the CFG on which the value lives. A block is visited once for each value that lives through it, and
// the register file bounds their number, so the time is linear in the size of the program.

#include <algorithm>
#include <utility>

#include "compiler/ir/constraints.h"
#include "compiler/ir/edges.h"
#include "compiler/verify/layers.h"

namespace aco::verify {
namespace {

constexpr unsigned file_bytes = 4 * PhysReg::count;

class ByteSet : BitSet<file_bytes> {
public:
  void add(RegRange range) { set(range.first.address(), range.bytes); }
  bool intersects(RegRange range) const { return test_any(range.first.address(), range.bytes); }
};

/// A use that needs its value to be intact at the start of a block.
struct Demand {
  const Instruction* user;
  Operand value;
  BlockId block;
  const Demand* next;
};

struct ValueState {
  /// The first instruction of the defining block that writes over the value.
  const Instruction* overwriter = nullptr;
  const Demand* demands = nullptr;
  bool is_reported = false;
};

class AssignmentChecker {
public:
  AssignmentChecker(Reporter& reporter, const SsaFacts& facts, Arena& scratch)
      : reporter_(reporter),
        program_(reporter.program()),
        facts_(facts),
        scratch_(scratch),
        values_(scratch, program_.temp_count()),
        written_(scratch, program_.blocks.size()),
        entered_by_(scratch, program_.blocks.size()),
        owners_(scratch.make_array<TempId>(file_bytes)),
        pending_(scratch) {}

  void run() {
    for (const Block& block : program_.blocks)
      sweep(block);
    for (const Block& block : program_.blocks)
      for (const Instruction* phi : phis_of(block))
        check_phi_operands(block, *phi);
    for (const ValueState& state : values_)
      for (const Demand* demand = state.demands; demand && !state.is_reported; demand = demand->next)
        if (!reporter_.is_full()) propagate(*demand);
  }

private:
  void sweep(const Block& block) {
    for (uint32_t position = 0; position < block.instructions.size(); ++position) {
      const Instruction& instruction = *block.instructions[position];
      if (instruction.is_phi()) {
        check_phi_result(block, position);
      } else {
        for (const Operand operand : instruction.operands())
          if (operand.is_temp()) check_use(instruction, operand, block, position);
      }
      record_writes(instruction, block);
    }
  }

  /// The phis of a block write at once, so even an unused one needs bytes of its own.
  void check_phi_result(const Block& block, uint32_t position) {
    const Instruction& phi = *block.instructions[position];
    const Operand result(phi.definition());
    if (!written_[block.id].intersects(result.range()) || reporter_.is_full()) return;
    const Instruction& other = *first_writer(result, block, 0, position);
    reporter_.fail(phi, result, "two phis of {} write {}", spell(block), spell(result.range()));
    reporter_.note(other, Operand(other.definition()), "the other one is here");
    if (const TempId temp = other.definition().temp()) values_[temp].is_reported = true;
  }

  void record_writes(const Instruction& instruction, const Block& block) {
    for (const Definition result : instruction.definitions()) {
      if (result.reg() == reg::null) continue;
      const RegRange range = written_range(instruction, result, program_.target);
      written_[block.id].add(range);
      const std::span<TempId> owners = owners_.subspan(range.first.address(), range.bytes);
      for (TempId previous; TempId& owner : owners) {
        if (owner != previous && owner && facts_.origins[owner].block == block.id && !values_[owner].overwriter)
          values_[owner].overwriter = &instruction;
        previous = std::exchange(owner, result.temp());
      }
      if (range.bytes == result.bytes()) continue;
      // The bytes around a part of a register are lost.
      std::ranges::fill(owners, TempId());
      std::ranges::fill(owners_.subspan(result.reg().address(), result.bytes()), result.temp());
    }
  }

  /// A phi reads each operand in the predecessor, where the copy will be.
  void check_phi_operands(const Block& block, const Instruction& phi) {
    const Cfg cfg = cfg_of(phi);
    for (size_t i = 0; i < phi.operands().size(); ++i) {
      const Block& pred = program_.blocks[predecessors(block, cfg)[i]];
      if (phi.operand(i).is_temp()) check_use(phi, phi.operand(i), pred, facts_.edge_position(pred, phi));
    }
  }

  /// The use comes after `position` instructions of `block`, and the sweep has got at least that far.
  void check_use(const Instruction& user, Operand value, const Block& block, uint32_t position) {
    const Origin& origin = facts_.origins[value.temp()];
    ValueState& state = values_[value.temp()];
    if (state.is_reported || reporter_.is_full()) return;
    if (value.reg() != origin.reg || origin.reg == reg::null) return report_misplaced(user, value);

    const bool is_local = origin.block == block.id;
    if (is_local ? state.overwriter != nullptr : written_[block.id].intersects(value.range()))
      if (const Instruction* writer = first_writer(value, block, is_local ? origin.position + 1 : 0, position))
        return report_overwritten(user, value, *writer);
    if (!is_local && (!state.demands || state.demands->block != block.id))
      state.demands = scratch_.make_array<Demand>(1, {&user, value, block.id, state.demands}).data();
  }

  void propagate(const Demand& demand) {
    const TempId temp = demand.value.temp();
    if (entered_by_[demand.block] == temp) return;
    const Cfg cfg = cfg_of(demand.value.reg_class());
    const Dominators& dominators = facts_.dominators(cfg);
    const RegRange range = demand.value.range();
    const BlockId home = facts_.origins[temp].block;
    entered_by_[demand.block] = temp;
    pending_.assign(1, demand.block);
    while (!pending_.empty()) {
      const Block& block = program_.blocks[pending_.back()];
      pending_.pop_back();
      for (const BlockId pred : predecessors(block, cfg)) {
        if (!dominators.is_reachable(pred)) continue;
        if (pred == home || written_[pred].intersects(range))
          if (const Instruction* writer = writer_before_end(demand.value, program_.blocks[pred]))
            return report_overwritten(*demand.user, demand.value, *writer);
        if (pred != home && std::exchange(entered_by_[pred], temp) != temp) pending_.push_back(pred);
      }
    }
  }

  const Instruction* writer_before_end(Operand value, const Block& block) const {
    if (block.id == facts_.origins[value.temp()].block) return values_[value.temp()].overwriter;
    return first_writer(value, block, 0, block.instructions.size());
  }

  const Instruction* first_writer(Operand value, const Block& block, size_t begin, size_t end) const {
    for (size_t position = begin; position < end; ++position)
      if (result_over(*block.instructions[position], value)) return block.instructions[position];
    return nullptr;
  }

  /// The result of `instruction`, other than `value` itself, whose write changes `value`.
  const Definition* result_over(const Instruction& instruction, Operand value) const {
    for (const Definition& result : instruction.definitions())
      if ((!result.is_temp() || result.temp() != value.temp()) && result.reg() != reg::null &&
          written_range(instruction, result, program_.target).overlaps(value.range()))
        return &result;
    return nullptr;
  }

  [[gnu::cold]] void report_misplaced(const Instruction& user, Operand value) {
    values_[value.temp()].is_reported = true;
    const Origin& origin = facts_.origins[value.temp()];
    if (origin.reg == reg::null)
      reporter_.fail(user, value, "{} cannot be read: it was written to null", reporter_.name(value));
    else
      reporter_.fail(user, value, "{} is read from {}, but it is in {}", reporter_.name(value), spell(value.range()),
                     spell(RegRange{origin.reg, value.bytes()}));
    reporter_.note(*origin.instruction, value, "{} is defined here", reporter_.name(value));
  }

  [[gnu::cold]] void report_overwritten(const Instruction& user, Operand value, const Instruction& writer) {
    values_[value.temp()].is_reported = true;
    reporter_.fail(user, value, "{} is no longer in {} when it is used here", reporter_.name(value),
                   spell(value.range()));
    const Definition result = *result_over(writer, value);
    if (result.range().overlaps(value.range()))
      reporter_.note(writer, Operand(result), "{} overwrites {} here", writer.name(), spell(result.range()));
    else
      reporter_.note(writer, Operand(result), "on {}, {} changes all of {} when it writes {}", reporter_.gpu(),
                     writer.name(), spell(written_range(writer, result, program_.target)), spell(result.range()));
  }

  Reporter& reporter_;
  const Program& program_;
  const SsaFacts& facts_;
  Arena& scratch_;
  IdTable<TempId, ValueState> values_;
  IdTable<BlockId, ByteSet> written_;
  IdTable<BlockId, TempId> entered_by_;  // The last value whose demand reached the start of the block.
  std::span<TempId> owners_;             // For each byte, the value that the sweep last saw written to it.
  ArenaVector<BlockId> pending_;
};

}  // namespace

void check_assignment(Reporter& reporter, const SsaFacts& facts, Arena& scratch) {
  AssignmentChecker(reporter, facts, scratch).run();
}

}  // namespace aco::verify
