// The rules of SSA: a temporary has one definition and one class, and the definition dominates every use.

#include <algorithm>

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
  for (const Block& block : reporter.program().blocks)
    for (uint32_t position = 0; position < block.instructions.size(); ++position)
      checker.check(block, position);
}

}  // namespace aco::verify
