// nir-scalar-loads: marks the uniform loads that may go through the scalar cache with `smem-amd`.
//
// Needs the marks of divergence, and does nothing without them. The scalar cache does not see vector stores, so the
// shader must not write the memory. Scalar loads ignore the two low bits of an address.
#include "compiler/nir/setup/scalar_loads.h"

namespace aco::nir {
namespace {

bool reads_constants(const Instruction& load) { return load.is(Op::load_ubo) || load.is(Op::load_constant); }

/// Whether its place in a dword is known, so that whole dwords can be loaded, or the chip has a load of just its size.
bool is_placed_well(const Instruction& load, const Target& target) {
  const uint32_t multiple = load.get(Index::align_mul) != 0 ? load.get(Index::align_mul) : load.bits / 8U;
  if (multiple >= 4) return true;
  return load.bytes() <= multiple && load.get(Index::align_offset) % load.bytes() == 0 &&
         is_available(Opcode::s_load_ubyte, target.chip());
}

/// Empty if nothing keeps the load from being scalar.
std::string_view obstacle_for(const Instruction& load, AccessFlags access, const Target& target) {
  if (access.has(Access::Volatile)) return "it is volatile";
  if (!reads_constants(load) && !access.has_any({Access::ReadOnly, Access::Reorderable}))
    return "the shader may write its memory";
  if (access.has(Access::Coherent) && !target.has(Feature::CoherentSmem))
    return "it is coherent, and this chip's scalar loads cannot bypass their cache";
  if (!is_placed_well(load, target)) return "it is not aligned well enough";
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
