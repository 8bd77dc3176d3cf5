// nir-copy-prop: makes instructions read values where they are computed, not from moves and vectors.
//
// An ALU operation can do so if all that it reads of a source comes from one value, since it has swizzles. Any other
// reader needs that value whole and in order. The copies stay, for nir-dce to remove.
#include <array>

#include "compiler/nir/builder.h"
#include "compiler/nir/opt/optimizations.h"

namespace aco::nir {
namespace {

bool is_copy(const Instruction& value) { return value.is(Op::mov) || value.has(Property::Gathers); }

/// The first `count` components of a source as a swizzle of the value that computes them, if one computes all.
std::optional<Source> common_origin(Source source, unsigned count) {
  Source common;
  for (unsigned position = 0; position < count; ++position) {
    const Source origin = origin_of(source.component(position));
    if (common.value && common.value != origin.value) return std::nullopt;
    common.value = origin.value;
    common.swizzle.set(position, origin.swizzle[0]);
  }
  return common;
}

void forward_sources(Transform& transform, Instruction& reader) {
  for (size_t i = 0; i < reader.sources.size(); ++i) {
    if (!is_copy(*reader.sources[i])) continue;
    const unsigned count = reader.components_read(i);
    const std::optional<Source> origin = common_origin(reader.sources[i], count);
    if (!origin) continue;
    const bool is_whole = (*origin)->components == count && origin->swizzle.is_identity(count);
    if ((is_whole || reader.family() == Family::Alu) && transform.may_apply("copy-prop/source", reader))
      reader.sources[i] = *origin;
  }
}

/// A move that picks from several values becomes a vector of them, so that copies form no chains.
Instruction& gather_origins(Builder& builder, const Instruction& move) {
  std::array<Source, max_components> origins;
  for (unsigned position = 0; position < move.components; ++position)
    origins[position] = origin_of(move.sources[0].component(position));
  return builder.vector(std::span(origins).first(move.components));
}

}  // namespace

void propagate_copies(Transform& transform) {
  Rewriter rewriter(transform.shader);
  for (Instruction* instruction : transform.shader.body) {
    rewriter.visit(*instruction);
    if (!instruction->is(Op::phi)) forward_sources(transform, *instruction);
    if (instruction->is(Op::mov) && !common_origin(instruction->sources[0], instruction->components) &&
        transform.may_apply("copy-prop/swizzled-vector", *instruction))
      rewriter.replace(*instruction, gather_origins(rewriter, *instruction));
    else
      rewriter.append(*instruction);
  }
  rewriter.commit();
  for (Instruction* instruction : transform.shader.body)
    if (instruction->is(Op::phi)) forward_sources(transform, *instruction);
}

}  // namespace aco::nir
