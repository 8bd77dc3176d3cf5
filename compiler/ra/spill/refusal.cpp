#include "compiler/ra/spill/refusal.h"

#include "compiler/analysis/resources.h"
#include "compiler/ir/opcode_set.h"

namespace aco::spill {
namespace {

/// The registers up to the end of a value that asks for certain ones.
template <typename Value>
RegisterDemand reach_of(Value value) {
  if (!value.has_reg() || !is_numbered(value.reg())) return {};
  const auto end = static_cast<int32_t>(value.reg().number() + value.range().dwords());
  return value.reg().is_vgpr() ? RegisterDemand{0, end} : RegisterDemand{end, 0};
}

bool is_spill_code(const Instruction& instruction) {
  static constexpr OpcodeSet helpers{Opcode::p_spill,        Opcode::p_reload,        Opcode::p_start_linear_vgpr,
                                     Opcode::p_parallelcopy, Opcode::p_create_vector, Opcode::p_split_vector,
                                     Opcode::p_logical_start};
  return helpers.contains(instruction.opcode()) || instruction.sync().storage.has(Storage::VgprSpill);
}

std::string origin_of_limit(const Program& program, bool is_vector, int32_t limit) {
  if (limit == (is_vector ? program.info.max_vgprs : program.info.max_sgprs))
    return fmt::format("--max-{0} or .max_{0} allows", is_vector ? "vgprs" : "sgprs");
  const Resources resources = declared_resources(program.info);
  const auto allowance = is_vector ? vgprs_for_waves : sgprs_for_waves;
  const unsigned waves = waves_for_workgroup(program.target, resources);
  if (allowance(program.target, resources, waves) < allowance(program.target, resources, 1))
    return fmt::format("a workgroup of {} invocations leaves each wave", resources.workgroup_size);
  return "the hardware has";
}

}  // namespace

Bottlenecks find_bottlenecks(const Program& program, const Liveness& liveness, int32_t early_vgprs) {
  Bottlenecks result;
  for (const Block& block : program.blocks) {
    for (size_t i = 0; i < block.instructions.size(); ++i) {
      const Instruction& instruction = *block.instructions[i];
      RegisterDemand demand;
      for (const Operand operand : instruction.operands())
        demand.raise_to(reach_of(operand));
      for (const Definition definition : instruction.definitions())
        demand.raise_to(reach_of(definition));
      if (instruction.is(Opcode::p_startpgm)) demand.vgprs += early_vgprs;
      demand.raise_to(liveness.demands(block.id)[i]);
      // Of several that tie, one that the user wrote says more than the spill code around it.
      const bool is_preferred = !is_spill_code(instruction);
      const auto consider = [&](Bottleneck& worst, int32_t registers) {
        if (registers > worst.registers || (registers == worst.registers && is_preferred && !worst.is_preferred))
          worst = {instruction.name(), instruction.location(), registers, is_preferred};
      };
      consider(result.sgprs, demand.sgprs);
      consider(result.vgprs, demand.vgprs);
    }
  }
  return result;
}

bool check_workgroup(const Program& program, const RegisterBudget& budget, Diagnostics& diagnostics) {
  const Target& target = program.target;
  Resources resources = declared_resources(program.info);
  const Location location{program.blocks.front().line};
  if (waves_for_workgroup(target, resources) > target.chip().waves_per_simd) {
    diagnostics.error(location,
                      "a workgroup of {} invocations cannot be resident: it needs {} waves on a SIMD that holds {}",
                      resources.workgroup_size, waves_for_workgroup(target, resources), target.chip().waves_per_simd);
    return false;
  }
  if (budget.waves_for({}) != 0) return true;
  const unsigned granule = target.chip().lds_granule;
  for (resources.lds_bytes = 0; occupancy(target, resources) != 0;)
    resources.lds_bytes += granule;
  diagnostics.error(location, "a workgroup with {} bytes of LDS cannot be resident: the hardware has room for {}",
                    program.info.lds_bytes, resources.lds_bytes - std::min(resources.lds_bytes, granule));
  return false;
}

void refuse(const Program& program, const Bottlenecks& bottlenecks, RegisterDemand limit, RegisterDemand least,
            Diagnostics& diagnostics) {
  const auto report = [&](const Bottleneck& worst, bool is_vector, int32_t allowed) {
    if (worst.registers <= allowed) return;
    diagnostics.error(worst.location, "{} needs {} {} even with spilling, but {} only {}", worst.name, worst.registers,
                      is_vector ? "VGPRs" : "SGPRs", origin_of_limit(program, is_vector, allowed), allowed);
  };
  report(bottlenecks.sgprs, false, limit.sgprs);
  report(bottlenecks.vgprs, true, limit.vgprs);
  diagnostics.note({}, "the least limits that would do are {} SGPRs and {} VGPRs", least.sgprs, least.vgprs);
}

}  // namespace aco::spill
