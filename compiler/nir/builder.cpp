#include "compiler/nir/builder.h"

#include <algorithm>
#include <cassert>

#include "compiler/support/arithmetic.h"

namespace aco::nir {

Instruction& Builder::emit(Op op, std::span<const Source> sources, unsigned bits, unsigned components) {
  Instruction& instruction = shader_.create(op, sources.size(), bits, components);
  instruction.line = line_;
  std::ranges::copy(sources, instruction.sources.begin());
  return append(instruction);
}

Instruction& Builder::alu(Op op, std::initializer_list<Source> sources, unsigned components) {
  const OpInfo& info = info_of(op);
  unsigned bits = info.result.bits;
  for (size_t source = 0; bits == Slot::shared; ++source)
    if (info.source(source).bits == Slot::shared) bits = std::data(sources)[source]->bits;
  return emit(op, sources, bits, info.result.components == Slot::shared ? components : info.result.components);
}

Instruction& Builder::constant(uint64_t value, unsigned bits) {
  Instruction& instruction = emit(Op::load_const, {}, bits, 1);
  instruction.data[0] = value & low_bits(bits);
  return instruction;
}

Instruction& Builder::undefined(unsigned bits, unsigned components) {
  return emit(Op::undefined, {}, bits, components);
}

Instruction& Builder::vector(std::span<const Source> components) {
  constexpr Op gathers[] = {Op::mov, Op::vec2, Op::vec3, Op::vec4, Op::vec5};
  const size_t count = components.size();
  assert(count <= std::size(gathers) || count == 8 || count == 16);
  const Op op = count == 16 ? Op::vec16 : count == 8 ? Op::vec8 : gathers[count - 1];
  return emit(op, components, components[0]->bits, static_cast<unsigned>(count));
}

Rewriter::Rewriter(Shader& shader) : Builder(shader, buffer_) { buffer_.reserve(shader.body.size()); }

void Rewriter::visit(Instruction& instruction) {
  set_line(instruction.line);
  update_sources(instruction);
}

void Rewriter::replace(const Instruction& old, Instruction& replacement) {
  if (old.id.index() >= replacements_.size()) replacements_.resize(shader().id_count());
  replacements_[old.id] = &replacement;
  const std::string_view name = shader().name_of(old);
  if (!name.empty() && shader().name_of(replacement).empty()) shader().set_name(replacement, name);
}

void Rewriter::commit() {
  if (!replacements_.empty())
    for (Instruction* instruction : buffer_)
      update_sources(*instruction);
  shader().body.swap(buffer_);
  buffer_.clear();
  replacements_.clear();
}

void Rewriter::update_sources(Instruction& instruction) const {
  for (Source& source : instruction.sources)
    while (source.value && source->id.index() < replacements_.size() && replacements_[source->id])
      source.value = replacements_[source->id];
}

}  // namespace aco::nir
