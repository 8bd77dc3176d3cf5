// The rules of SSA: a temporary has one definition and one class, and the definition dominates every use.
// No path leads from the end of a linear VGPR to a use without passing the definition.

#include <algorithm>
#include <map>
#include <utility>

#include "compiler/verify/layers.h"

namespace aco::verify {
namespace {

void note_definition(Reporter& reporter, const Origin& origin, Operand value) {
  reporter.note(*origin.instruction, value, "{} is defined here", reporter.name(value));
}

bool check_class(Reporter& reporter, const Instruction& instruction, Operand value) {
  const RegClass recorded = reporter.program().class_of(value.temp());
  return value.reg_class() == recorded ||
         reporter.fail(instruction, value, "{} has the class {}, but appears here as {}", reporter.name(value),
                       spell(recorded), spell(value.reg_class()));
}

void record_results(Reporter& reporter, Origins& origins, const Block& block, uint32_t position) {
  const Instruction& instruction = *block.instructions[position];
  for (const Definition result : instruction.definitions()) {
    if (!result.is_temp()) continue;
    const Operand value(result);
    Origin& origin = origins[result.temp()];
    if (origin.instruction) {
      reporter.fail(instruction, value, "{} is defined twice", reporter.name(value));
      reporter.note(*origin.instruction, value, "the first definition is here");
    } else {
      origin = {&instruction, block.id, position, result.reg()};
    }
  }
}

void check_operands_defined(Reporter& reporter, const Origins& origins, const Instruction& instruction) {
  for (const Operand operand : instruction.operands()) {
    if (!operand.is_temp()) continue;
    if (const Origin& origin = origins[operand.temp()]; !origin.instruction)
      reporter.fail(instruction, operand, "{} is never defined", reporter.name(operand));
    else if (!check_class(reporter, instruction, operand))
      note_definition(reporter, origin, operand);
  }
}

class DominanceChecker {
public:
  DominanceChecker(Reporter& reporter, const SsaFacts& facts) : reporter_(reporter), facts_(facts) {}

  void check(const Block& block, uint32_t position) {
    const Instruction& instruction = *block.instructions[position];
    if (instruction.is_phi()) return check_phi(block, instruction);
    for (const Operand operand : instruction.operands())
      if (operand.is_temp() && !is_available_at(operand, block.id, position, true))
        report(instruction, operand, block.id, "this use");
  }

private:
  void check_phi(const Block& block, const Instruction& phi) {
    const Cfg cfg = cfg_of(phi);
    for (size_t i = 0; i < phi.operands().size(); ++i) {
      const Operand operand = phi.operand(i);
      const Block& pred = reporter_.program().blocks[predecessors(block, cfg)[i]];
      if (operand.is_temp() && !is_available_at(operand, pred.id, facts_.edge_position(pred, phi), cfg == Cfg::Logical))
        report(phi, operand, pred.id, "the edge from " + spell(pred));
    }
  }

  bool is_available_at(Operand value, BlockId block, uint32_t position, bool is_per_lane) const {
    const Origin& origin = facts_.origins[value.temp()];
    if (origin.block == block) return origin.position < position;
    if (!facts_.linear.is_reachable(block)) return true;
    const Dominators& own = facts_.dominators(cfg_of(value.reg_class()));
    if (own.dominates(origin.block, block)) return true;
    // No lane gets to a block that the logical CFG does not reach, so a VGPR can hold anything there.
    if (!own.is_reachable(block)) return facts_.linear.dominates(origin.block, block);
    // Until exec masks are explicit, it is enough that each lane has passed the definition of a scalar.
    return is_per_lane && reporter_.program().form == Form::Selected && value.is_sgpr() &&
           facts_.logical.dominates(origin.block, block);
  }

  void report(const Instruction& instruction, Operand value, BlockId block, const std::string& place) {
    const Origin& origin = facts_.origins[value.temp()];
    if (origin.block == block)
      reporter_.fail(instruction, value, "{} is defined only after {}", reporter_.name(value), place);
    else
      reporter_.fail(instruction, value, "{} is not defined on every path of the {} CFG to {}", reporter_.name(value),
                     name_of(cfg_of(value.reg_class())), place);
    note_definition(reporter_, origin, value);
  }

  Reporter& reporter_;
  const SsaFacts& facts_;
};

/// Walks up the linear CFG from the uses of each linear VGPR to its definition, and must not meet its end on the way.
class EndChecker {
public:
  EndChecker(Reporter& reporter, const SsaFacts& facts) : reporter_(reporter), facts_(facts) {}

  void run() {
    for (const Block& block : reporter_.program().blocks)
      for (uint32_t position = 0; position < block.instructions.size(); ++position)
        note_uses(block, position);
    visits_.resize(reporter_.program().blocks.size());
    for (const auto& [value, uses] : uses_) {
      for (const Use& use : uses)
        if (use.instruction->is(Opcode::p_end_linear_vgpr) && !visit_of(use.block, value).end)
          visit_of(use.block, value).end = &use;
      for (const Use& use : uses)
        if (!check(use)) break;
    }
  }

private:
  /// That of a phi is at the end of a predecessor.
  struct Use {
    const Instruction* instruction;
    Operand value;
    BlockId block;
    uint32_t position;
  };
  struct Visit {
    TempId value;  // The rest is about this one.
    const Use* end = nullptr;
    bool is_live_in = false;
  };

  void note_uses(const Block& block, uint32_t position) {
    const Instruction& instruction = *block.instructions[position];
    for (size_t i = 0; i < instruction.operands().size(); ++i) {
      const Operand value = instruction.operand(i);
      if (!value.is_temp() || !value.reg_class().is_linear_vgpr()) continue;
      uses_[value.temp()].push_back(
          instruction.is_phi() ? Use{&instruction, value, predecessors(block, cfg_of(instruction))[i], UINT32_MAX}
                               : Use{&instruction, value, block.id, position});
    }
  }

  Visit& visit_of(BlockId block, TempId value) {
    Visit& visit = visits_[block];
    if (visit.value != value) visit = {value};
    return visit;
  }

  bool check(const Use& use) {
    pending_.assign(1, {use.block, use.position});
    while (!pending_.empty()) {
      const auto [block, position] = pending_.back();
      pending_.pop_back();
      Visit& visit = visit_of(block, use.value.temp());
      if (visit.end && visit.end->position < position) {
        reporter_.fail(*use.instruction, use.value, "{} is used after its p_end_linear_vgpr",
                       reporter_.name(use.value));
        reporter_.note(*visit.end->instruction, use.value, "it ends here");
        return false;
      }
      if (block == facts_.origins[use.value.temp()].block || std::exchange(visit.is_live_in, true)) continue;
      for (const BlockId pred : reporter_.program().blocks[block].linear_preds)
        pending_.emplace_back(pred, UINT32_MAX);
    }
    return true;
  }

  Reporter& reporter_;
  const SsaFacts& facts_;
  std::map<TempId, std::vector<Use>> uses_;
  IdVector<BlockId, Visit> visits_;
  std::vector<std::pair<BlockId, uint32_t>> pending_;  // Places at which the value is live.
};

}  // namespace

Origins check_definitions(Reporter& reporter, Arena& scratch) {
  const Program& program = reporter.program();
  Origins origins(scratch, program.temp_count());
  for (const Block& block : program.blocks)
    for (uint32_t position = 0; position < block.instructions.size(); ++position)
      record_results(reporter, origins, block, position);
  if (reporter.has_failed()) return origins;

  for (const Block& block : program.blocks) {
    for (const Instruction* instruction : block.instructions) {
      check_operands_defined(reporter, origins, *instruction);
      for (const Definition result : instruction->definitions())
        if (result.is_temp()) check_class(reporter, *instruction, Operand(result));
    }
  }
  return origins;
}

SsaFacts::SsaFacts(const Program& program, const Origins& origins, Arena& scratch)
    : origins(origins),
      logical(program, Cfg::Logical, scratch),
      linear(program, Cfg::Linear, scratch),
      logical_ends(scratch, program.blocks.size()) {
  for (const Block& block : program.blocks) {
    const auto marker = std::ranges::find(block.instructions, Opcode::p_logical_end, &Instruction::opcode);
    logical_ends[block.id] = static_cast<uint32_t>(marker - block.instructions.begin());
  }
}

void check_dominance(Reporter& reporter, const SsaFacts& facts) {
  DominanceChecker checker(reporter, facts);
  bool has_ends = false;
  for (const Block& block : reporter.program().blocks) {
    for (uint32_t position = 0; position < block.instructions.size(); ++position) {
      checker.check(block, position);
      has_ends |= block.instructions[position]->is(Opcode::p_end_linear_vgpr);
    }
  }
  // Once registers are assigned, an end has no more meaning.
  if (has_ends && !reporter.has_failed() && !reporter.program().has_registers()) EndChecker(reporter, facts).run();
}

}  // namespace aco::verify
