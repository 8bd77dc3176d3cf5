#include "compiler/nir/setup/variance.h"

#include <algorithm>

#include "compiler/nir/sources.h"

namespace aco::nir {
namespace {

bool depends_on_time(const Instruction& value) {
  if (value.info().properties.has_any({Property::Acts, Property::SeesLanes, Property::NeedsQuads})) return true;
  return value.has(Property::Reads) && !value.get<AccessFlags>(Index::access).has(Access::Reorderable);
}

}  // namespace

bool has_loop(const Shader& shader) {
  return std::ranges::any_of(shader.body, [](const Instruction* each) { return each->is(Op::begin_loop); });
}

bool is_promised_uniform(const Instruction& reader, size_t source) {
  if (reader.is(Op::load_smem_amd)) return true;
  return is_descriptor(reader, source) && !reader.get<AccessFlags>(Index::access).has(Access::NonUniform);
}

Variance::Variance(const Shader& shader, const Structure& structure, Arena& scratch)
    : structure_(structure), facts_(scratch, shader.id_count()) {
  for (const Instruction* value : shader.body)
    if (value->has_result()) facts_[value->id] = compute(*value, structure.block_of(*value));
}

Variance::Facts Variance::compute(const Instruction& value, BlockId block) const {
  const Structure::Block& place = structure_[block];
  Facts facts = {.may_diverge = value.has(Property::Divergent) || value.has(Property::SeesLanes) || value.is(Op::phi)};
  const auto follow = [&](const Instruction& source) {
    const BlockId loop = loop_of(source);
    if (loop) facts.loop = std::max(facts.loop, structure_.is_in_loop(block, loop) ? loop : place.loop);
    facts.may_diverge |= facts_[source.id].may_diverge;
  };

  bool changes = depends_on_time(value);
  for (size_t i = 0; i < value.sources.size(); ++i) {
    const Instruction& source = *value.sources[i];
    follow(source);
    // In both cases the lanes that are left decide what the scalar register holds.
    changes |=
        value.is(Op::phi) ? source.is(Op::undefined) : facts_[source.id].may_diverge && is_promised_uniform(value, i);
  }
  if (value.is(Op::phi) && place.starts_with(Op::end_if))
    follow(*structure_[place.partner].marker->sources[0]);
  else if (value.is(Op::phi))
    changes = true;

  if (changes) facts.loop = place.loop;
  if (value.has(Property::Uniform)) facts.may_diverge = false;
  return facts;
}

BlockId Variance::confinement_of(const Instruction& value) const {
  const bool is_computed_boolean = value.bits == 1 && !value.is(Op::load_const) && !value.is(Op::undefined);
  return is_computed_boolean ? structure_[structure_.block_of(value)].loop : loop_of(value);
}

}  // namespace aco::nir
