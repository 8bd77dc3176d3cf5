// nir-scalar-loads: marks the uniform loads that may go through the scalar cache with `smem-amd`.
//
// Needs the marks of divergence, and does nothing without them. The scalar cache does not see vector stores, so the
// shader must not write the memory. Scalar loads ignore the two low bits of an address.
#include "compiler/nir/setup/scalar_loads.h"

namespace aco::nir {
namespace {

bool reads_constants(const Instruction& load) { return load.is(Op::load_ubo) || load.is(Op::load_constant); }

/// Empty if nothing keeps the load from being scalar.
std::string_view obstacle_for(const Instruction& load, AccessFlags access, const Target& target) {
  if (access.has(Access::Volatile)) return "it is volatile";
  if (!reads_constants(load) && !access.has_any({Access::ReadOnly, Access::Reorderable}))
    return "the shader may write its memory";
  if (access.has(Access::Coherent) && !target.has(Feature::CoherentSmem))
    return "it is coherent, and this chip's scalar loads cannot bypass their cache";
  if (load.bits < 32) return "its components are smaller than a dword";
  // With no alignment given, a load has that of its components.
  if ((load.get(Index::align_mul) | load.get(Index::align_offset)) % 4 != 0) return "it is not aligned to a dword";
  return {};
}

void choose(Instruction& load, const Target& target, PassContext& context) {
  const auto access = load.get<AccessFlags>(Index::access);
  if (load.is_divergent() || access.has(Access::Smem)) return;
  if (const std::string_view obstacle = obstacle_for(load, access, target); !obstacle.empty())
    context.remark(load.location(), "this uniform load is not scalar: {}", obstacle);
  else if (context.allow_rewrite("scalar-load", load.location()))
    load.set(Index::access, access | Access::Smem);
}

}  // namespace

void choose_scalar_loads(Program& program, PassContext& context) {
  for (const Shader& shader : shaders_of(program)) {
    if (!shader.has_divergence) continue;
    for (Instruction* instruction : shader.body)
      if (reads_constants(*instruction) || instruction->is(Op::load_ssbo) || instruction->is(Op::load_global_amd))
        choose(*instruction, program.target, context);
  }
}

}  // namespace aco::nir
