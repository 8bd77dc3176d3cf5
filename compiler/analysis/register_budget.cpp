#include "compiler/analysis/register_budget.h"

#include <algorithm>

#include "compiler/analysis/resources.h"

namespace aco {
namespace {

template <typename Predicate>
bool any_instruction(const Program& program, Predicate matches) {
  for (const Block& block : program.blocks)
    for (const Instruction* instruction : block.instructions)
      if (matches(*instruction)) return true;
  return false;
}

/// Before allocation it is not known whether vcc will be used, so it is assumed.
Resources expected_resources(const Program& program) {
  Resources resources = declared_resources(program.info);
  resources.uses_vcc = true;
  const Target& target = program.target;
  const auto is_scratch = [](const Instruction& each) { return each.format() == Format::Scratch; };
  const auto shares_vgprs = [](const Instruction& each) { return each.is(Opcode::p_bpermute_shared_vgpr); };
  resources.uses_flat_scratch = target.level() == Level::Gfx9 && any_instruction(program, is_scratch);
  if (target.has(Feature::SharedVgprs) && target.is_wave64() && any_instruction(program, shares_vgprs))
    resources.shared_vgprs = ShaderInfo::shared_vgpr_count;
  return resources;
}

/// Without 16-bit instructions, `lower-hw` moves bytes within a register through one that the program never names.
bool needs_spare_vgpr(const Program& program) {
  return !program.target.has(Feature::Alu16Bit) && any_instruction(program, [](const Instruction& each) {
    return std::ranges::any_of(each.definitions(), &RegClass::is_subdword, &Definition::reg_class);
  });
}

}  // namespace

RegisterBudget::RegisterBudget(const Program& program)
    : target_(program.target),
      resources_(expected_resources(program)),
      limit_{program.info.max_sgprs ? program.info.max_sgprs : INT32_MAX,
             program.info.max_vgprs ? program.info.max_vgprs : INT32_MAX} {
  const unsigned waves = waves_for_workgroup(target_, resources_);
  limit_ = allowance(waves);
  const auto resident = static_cast<int32_t>(vgprs_for_waves(target_, resources_, clamped(waves)));
  if (limit_.vgprs == resident && needs_spare_vgpr(program)) --limit_.vgprs;
}

unsigned RegisterBudget::waves_for(RegisterDemand demand) const {
  Resources resources = resources_;
  resources.sgprs = demand.sgprs;
  resources.vgprs = demand.vgprs;
  return occupancy(target_, resources);
}

RegisterDemand RegisterBudget::allowance(unsigned waves) const {
  waves = clamped(waves);
  return {std::min(limit_.sgprs, static_cast<int32_t>(sgprs_for_waves(target_, resources_, waves))),
          std::min(limit_.vgprs, static_cast<int32_t>(vgprs_for_waves(target_, resources_, waves)))};
}

}  // namespace aco
