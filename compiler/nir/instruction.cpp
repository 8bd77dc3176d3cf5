#include "compiler/nir/instruction.h"

namespace aco::nir {

unsigned Instruction::components_read(size_t source) const {
  if (family() != Family::Alu) return sources[source]->components;
  const unsigned fixed = info().source(source).components;
  return fixed == Slot::shared ? components : fixed;
}

const Source* Instruction::source_for(TextureRole role) const {
  for (size_t source = 0; source < sources.size(); ++source)
    if (role_of(source) == role) return &sources[source];
  return nullptr;
}

uint64_t* Instruction::find(Index index) const {
  const std::span<const Index> indices = info().indices();
  for (size_t place = 0; place < indices.size(); ++place)
    if (indices[place] == index) return &data[place];
  return nullptr;
}

Source origin_of(Source source) {
  // Only where `nir-copy-prop` has not run are chains longer. Following them from each link would take quadratic time.
  constexpr unsigned most_copies = 256;
  for (unsigned copies = 0; copies < most_copies && (source->is(Op::mov) || source->has(Property::Gathers)); ++copies) {
    const unsigned component = source.swizzle[0];
    source = source->is(Op::mov) ? source->sources[0].component(component) : source->sources[component];
  }
  return source;
}

std::optional<uint64_t> constant_of(Source source) {
  source = origin_of(source);
  if (!source->is(Op::load_const)) return std::nullopt;
  return source->data[source.swizzle[0]];
}

}  // namespace aco::nir
