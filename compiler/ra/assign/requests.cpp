#include "compiler/ra/assign/requests.h"

#include <algorithm>

#include "compiler/analysis/demand.h"
#include "compiler/ir/edges.h"
#include "compiler/ir/names.h"
#include "compiler/ra/assign/short_forms.h"
#include "compiler/ra/assign/state.h"

namespace aco::ra {
namespace {

struct BareRegister {
  BareRead kind;
  RegRange range;
};
constexpr BareRegister bare_registers[] = {
    {BareRead::Vcc, {reg::vcc, 8}}, {BareRead::M0, {reg::m0, 4}}, {BareRead::Scc, {reg::scc, 4}}};

template <typename Value>
BareReads kinds_of(Value value) {
  BareReads kinds;
  if (!value.has_reg() || value.reg() == reg::null) return kinds;
  for (const BareRegister& each : bare_registers)
    if (value.range().overlaps(each.range)) kinds |= each.kind;
  return kinds;
}

class RequestChecker {
public:
  explicit RequestChecker(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

  BareReads run(Program& program) {
    for (Block& block : program.blocks) {
      for (Instruction* instruction : block.instructions) {
        if (names_nothing(instruction)) continue;
        pin_masks(*instruction, program.target);
        for (size_t i = 0; i < instruction->operands().size(); ++i)
          if (instruction->operand(i).has_reg()) check_operand(*instruction, i);
        for (const Definition result : instruction->definitions())
          if (result.has_reg()) check_value(*instruction, result);
        if (instruction->is_pseudo()) check_pseudo_results(block, *instruction);
      }
      check_phis_apart(block);
    }
    return bare_reads_;
  }

private:
  template <typename Value>
  void check_value(const Instruction& instruction, Value value) {
    if (value.reg_class().is_linear_vgpr())
      diagnostics_.error(instruction.location(), "a linear VGPR cannot ask for a register");
    else if (value.is_temp() && (value.reg() == reg::exec || value.reg() == reg::exec_hi))
      diagnostics_.error(instruction.location(), "a temporary cannot live in exec; write 'exec' with no temporary");
  }

  void check_operand(const Instruction& instruction, size_t index) {
    const Operand operand = instruction.operand(index);
    check_value(instruction, operand);
    if (operand.is_temp()) {
      const auto clashes = [&](Operand other) {
        return other.is_temp() && other.has_reg() && other.range().overlaps(operand.range()) &&
               (other.temp() != operand.temp() || other.reg() != operand.reg());
      };
      if (!instruction.is_phi() && std::ranges::any_of(instruction.operands().first(index), clashes))
        diagnostics_.error(instruction.location(), "two operands of {} need different values in {}", instruction.name(),
                           spell(operand.range()));
    } else if (is_numbered(operand.reg())) {
      diagnostics_.error(instruction.location(), "before 'ra', only a temporary can be read from {}",
                         spell(operand.range()));
    } else {
      bare_reads_ |= kinds_of(operand);
    }
  }

  void check_pseudo_results(const Block& block, const Instruction& instruction) {
    for (const Definition result : instruction.definitions()) {
      if (instruction.is_phi() && !result.is_temp())
        diagnostics_.error(instruction.location(), "before 'ra', the result of a phi must be a temporary");
      // Elsewhere a register that is free in the active lanes may hold a value of the others.
      if (result.reg_class().is_linear_vgpr() && (!block.is(BlockKind::TopLevel) || instruction.is_phi()))
        diagnostics_.error(instruction.location(), "a linear VGPR must start in a top-level block, and not at a phi");
    }
  }

  void check_phis_apart(const Block& block) {
    const auto phis = phis_of(block);
    for (size_t i = 0; i < phis.size(); ++i) {
      const Definition result = phis[i]->definition();
      const auto clashes = [&](const Instruction* other) { return other->writes(result.range()); };
      if (result.has_reg() && std::ranges::any_of(phis.first(i), clashes))
        diagnostics_.error(phis[i]->location(), "two phis of one block ask for {}", spell(result.range()));
    }
  }

  Diagnostics& diagnostics_;
  BareReads bare_reads_;
};

}  // namespace

BareReads prepare_requests(Program& program, Diagnostics& diagnostics) {
  return RequestChecker(diagnostics).run(program);
}

void check_bare_reads(const Program& program, Diagnostics& diagnostics) {
  for (const Block& block : program.blocks) {
    RegSet written;  // With no temporary.
    RegSet taken;    // Of those, by a temporary since.
    for (const Instruction* instruction : block.instructions) {
      for (const Operand operand : instruction->operands())
        if (!operand.is_temp() && !kinds_of(operand).empty() && taken.intersects(operand.range()))
          diagnostics.error(instruction->location(),
                            "{} is needed for another value before it is read here; give its value a temporary",
                            spell(operand.range()));
      for (const Definition result : instruction->definitions()) {
        if (kinds_of(result).empty()) continue;
        if (!result.is_temp()) {
          written.add(result.range());
          taken.remove(result.range());
        } else if (written.intersects(result.range())) {
          taken.add(result.range());
        }
      }
    }
  }
}

}  // namespace aco::ra
