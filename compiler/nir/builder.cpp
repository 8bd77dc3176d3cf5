#include "compiler/nir/builder.h"

#include <algorithm>
#include <array>
#include <cassert>

#include "compiler/nir/evaluate.h"
#include "compiler/support/arithmetic.h"

namespace aco::nir {

Instruction& Builder::emit(Op op, std::span<const Source> sources, unsigned bits, unsigned components) {
  Instruction& instruction = shader_.create(op, sources.size(), bits, components);
  instruction.line = line_;
  if (is_exact_ && instruction.family() == Family::Alu) instruction.marks.set(Mark::Exact);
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

Instruction& Builder::compute(Op op, std::span<const Term> terms) {
  const OpInfo& info = info_of(op);
  unsigned bits = 32;
  unsigned components = 1;
  for (size_t i = 0; i < terms.size(); ++i) {
    if (terms[i].value && info.source(i).bits == Slot::shared) bits = terms[i].value->bits;
    if (info.source(i).components == Slot::shared) components = std::max<unsigned>(components, terms[i].components);
  }
  const auto bits_of = [&](Slot slot) { return slot.bits == Slot::shared ? bits : slot.bits; };

  std::array<Source, max_components> sources;
  for (size_t i = 0; i < terms.size(); ++i) {
    const Term& term = terms[i];
    sources[i] = {term.value ? *term.value : value(term, bits_of(info.source(i))), term.swizzle};
    for (unsigned position = term.components; position < components; ++position)
      sources[i].swizzle.set(position, term.swizzle[0]);
  }
  return emit(op, std::span(sources).first(terms.size()), bits_of(info.result),
              info.result.components == Slot::shared ? components : info.result.components);
}

Instruction& Builder::value(Term term, unsigned bits) {
  if (!term.value)
    return constant(term.is_float ? encode_float(std::bit_cast<double>(term.constant), bits) : term.constant, bits);
  return term.components == term.value->components ? *term.value : alu(Op::mov, {Source(*term.value, term.swizzle)});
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
