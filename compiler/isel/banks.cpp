#include "compiler/isel/banks.h"

#include <algorithm>

#include "compiler/isel/families.h"

namespace aco::isel {
namespace {

using nir::Family;
using nir::Op;

/// Whether the reader is as well served by a VGPR for this source, whatever its result's bank is.
bool takes_vgpr(const nir::Instruction& reader, size_t source, const Target& target) {
  switch (reader.family()) {
  case Family::Alu: return !reader.is_divergent() && !has_scalar_form(reader, target);
  case Family::Subgroup: return source == 0;
  case Family::Memory: return source == 0 && !reader.has_result();
  default: return reader.is(Op::export_amd);
  }
}

bool arrives_in_vgprs(const nir::Instruction& value) {
  return value.family() == Family::Texture || value.family() == Family::Image || value.is(Op::load_shared) ||
         value.is(Op::load_shared2_amd);
}

}  // namespace

Banks::Banks(const nir::Shader& shader, const nir::Structure& structure, const Target& target, Arena& scratch)
    : structure_(structure), target_(target), facts_(scratch, shader.id_count()) {
  for (const nir::Instruction* instruction : shader.body)
    if (!instruction->sources.empty()) note_readers(*instruction);
  bool has_loop = false;
  for (const nir::Instruction* instruction : shader.body) {
    if (instruction->has_result()) facts_[instruction->id].bank = choose(*instruction);
    has_loop |= instruction->is(Op::begin_loop);
  }
  if (has_loop) spread_through_loops(shader, scratch);
}

void Banks::note_readers(const nir::Instruction& reader) {
  for (size_t i = 0; i < reader.sources.size(); ++i) {
    const nir::Instruction& value = *reader.sources[i];
    Facts& facts = facts_[value.id];
    if (value.components == 1)
      facts.used_components = 1;
    else
      note_reader_of_vector(reader, i);
    if (!value.is_divergent() && arrives_in_vgprs(value) && !takes_vgpr(reader, i, target_))
      facts.is_wanted_in_sgprs = true;
  }
}

void Banks::note_reader_of_vector(const nir::Instruction& reader, size_t position) {
  const nir::Source source = reader.sources[position];
  Facts& facts = facts_[source->id];
  if (reader.family() == Family::Alu) {
    facts.is_read_by_alu = true;
    for (unsigned i = reader.components_read(position); i-- > 0;)
      facts.used_components |= 1U << source.swizzle[i];
  } else {
    facts.used_components = static_cast<uint16_t>(low_bits(source->components));
    facts.is_read_whole_elsewhere |= structure_.block_of(reader) != structure_.block_of(*source);
  }
}

bool Banks::has_vector_source(const nir::Instruction& reader) const {
  const bool reads_one =
      reader.family() == Family::Alu && (reader.components == 1 || reader.has(nir::Property::Gathers));
  for (size_t i = 0; i < reader.sources.size(); ++i) {
    const nir::Source source = reader.sources[i];
    // A component keeps its own registers when it joins a vector.
    const bool is_component = reads_one && source->components > 1 && reader.components_read(i) == 1;
    if (of(is_component ? *nir::origin_of(source) : *source) == Bank::Vector) return true;
  }
  return false;
}

/// A phi is uniform although lanes arrive apart if some bring no value. Those lanes would have garbage in a VGPR.
bool Banks::must_stay_scalar(const nir::Instruction& phi) const {
  if (std::ranges::none_of(phi.sources, [](nir::Source source) { return source->is(Op::undefined); })) return false;
  const nir::Structure::Block& block = structure_[structure_.block_of(phi)];
  const nir::Instruction& opening =
      block.starts_with(Op::begin_loop) ? *block.marker : *structure_[block.partner].marker;
  return opening.is(Op::begin_if) ? opening.sources[0]->is_divergent() : opening.is_divergent();
}

Bank Banks::choose(const nir::Instruction& value) const {
  if (value.is_divergent()) return Bank::Vector;
  bool is_vector = false;
  if (value.is(Op::phi))
    is_vector = has_vector_source(value) && !must_stay_scalar(value);
  else if (value.family() == Family::Alu)
    is_vector = has_vector_source(value) || !has_scalar_form(value, target_);
  else if (arrives_in_vgprs(value))
    is_vector = !facts_[value.id].is_wanted_in_sgprs;
  return is_vector ? Bank::Vector : Bank::Scalar;
}

/// The first sweep took the values that come round a loop for scalar. Each that is not may move its readers in turn.
void Banks::spread_through_loops(const nir::Shader& shader, Arena& scratch) {
  ArenaVector<const nir::Instruction*> moved(scratch);
  for (const nir::Instruction* phi : shader.body)
    if (phi->is(Op::phi) && of(*phi) == Bank::Scalar && choose(*phi) == Bank::Vector) moved.push_back(phi);
  if (moved.empty()) return;
  for (const nir::Instruction* phi : moved)
    facts_[phi->id].bank = Bank::Vector;

  struct Link {
    const nir::Instruction* reader;
    const Link* next;
  };
  IdTable<nir::ValueId, const Link*> readers(scratch, shader.id_count());
  for (const nir::Instruction* reader : shader.body) {
    if (of(*reader) == Bank::Vector) continue;
    if (reader->is(Op::phi) ? must_stay_scalar(*reader) : reader->family() != Family::Alu) continue;
    const auto link = [&](const nir::Instruction& value) {
      readers[value.id] = scratch.make_array<Link>(1, {reader, readers[value.id]}).data();
    };
    for (const nir::Source source : reader->sources) {
      link(*source);
      if (source->components > 1 && !reader->is(Op::phi)) link(*nir::origin_of(source));
    }
  }
  while (!moved.empty()) {
    const nir::Instruction& value = *moved.back();
    moved.pop_back();
    for (const Link* link = readers[value.id]; link; link = link->next) {
      if (of(*link->reader) == Bank::Vector || !has_vector_source(*link->reader)) continue;
      facts_[link->reader->id].bank = Bank::Vector;
      moved.push_back(link->reader);
    }
  }
}

}  // namespace aco::isel
