#include "bench/gen/limits.h"

#include <algorithm>

#include "compiler/analysis/liveness.h"
#include "compiler/analysis/register_budget.h"
#include "parser/parser.h"

namespace aco::gen {
namespace {

/// What stays in registers when all else is spilled: the values of one instruction, every linear VGPR, and the
/// spiller's own lanes and scratch address.
RegisterDemand least_demand(const Program& program, RegisterDemand demand) {
  RegisterDemand widest;
  int32_t linear = 0;
  int32_t most_linear = 0;
  int32_t workspace = 0;
  for (const Block& block : program.blocks) {
    for (const Instruction* instruction : block.instructions) {
      if (instruction->is_phi()) continue;
      RegisterDemand own;
      int32_t own_workspace = 0;
      for (const Operand operand : instruction->operands()) {
        const RegisterDemand size = demand_of(operand.reg_class());
        if (instruction->is(Opcode::p_end_linear_vgpr))
          linear -= size.vgprs;
        else if (operand.is_undefined() && operand.reg_class().is_linear_vgpr())
          own_workspace = std::max(own_workspace, 2 * size.vgprs);
        else if (operand.is_temp())
          own += size;
      }
      for (const Definition result : instruction->definitions()) {
        if (result.reg_class().is_linear_vgpr())
          linear += demand_of(result.reg_class()).vgprs;
        else if (result.reg() != reg::scc)
          own += demand_of(result.reg_class());
      }
      widest.raise_to(own);
      most_linear = std::max(most_linear, linear);
      workspace = std::max(workspace, own_workspace);
    }
  }
  constexpr int32_t scratch_address = 6;
  const int32_t spill_lanes = 1 + 2 * demand.sgprs / static_cast<int32_t>(program.target.wave_size());
  return widest + RegisterDemand{scratch_address, most_linear + workspace + spill_lanes};
}

/// Low limits find more faults, so they are likelier.
unsigned draw(int32_t least, int32_t demand, int32_t most, Random& random) {
  const unsigned ceiling = random.between(least, std::max(least, demand));
  return std::min<unsigned>(random.between(least, ceiling), most);
}

}  // namespace

std::string draw_limits(const std::string& text, const Target& target, Random& random) {
  Diagnostics diagnostics;
  const ShaderText shader{{Dump{DumpKind::Bare, Excerpt{text}}}};
  std::optional<Program> program = parse_program(shader, shader.dumps.front(), target, Form::Selected, diagnostics);
  if (!program) return "";  // Whoever reads the text will report its errors.
  Arena arena;
  const RegisterDemand demand = Liveness(*program, arena).max_demand();
  const RegisterDemand least = least_demand(*program, demand);
  const RegisterDemand most = RegisterBudget(*program).limit();
  const unsigned sgprs = draw(least.sgprs, demand.sgprs, most.sgprs, random);
  const unsigned vgprs = draw(least.vgprs, demand.vgprs, most.vgprs, random);
  return fmt::format(".max_sgprs {}\n.max_vgprs {}\n", sgprs, vgprs);
}

}  // namespace aco::gen
