#include "compiler/nir/opt/placement.h"

#include <numeric>

namespace aco::nir {
namespace {

/// Constants and arguments take the same registers wherever they are read.
bool is_always_there(const Instruction& value) {
  return value.is(Op::load_const) || value.is(Op::undefined) || value.is(Op::load_scalar_arg_amd);
}

/// It holds one value in place of another that is no smaller.
bool is_cheap_alu(const Instruction& alu) {
  const Source* held = nullptr;
  for (const Source& source : alu.sources) {
    if (is_always_there(*source)) continue;
    if (held && (held->value != source.value || held->swizzle[0] != source.swizzle[0])) return false;
    held = &source;
  }
  return !held || (*held)->bits * alu.components_read(held - alu.sources.data()) <= unsigned{alu.bits} * alu.components;
}

bool is_comparison(const Instruction& alu) { return alu.bits == 1 && alu.sources[0]->bits != 1; }

/// Scalar registers hold it, which all lanes share.
bool is_shared_by_lanes(const Instruction& value) {
  return value.is(Op::load_smem_amd) || value.is(Op::load_descriptor) || is_always_there(value);
}

}  // namespace

Placement::Placement(Shader& shader, Arena& scratch)
    : shader_(shader),
      scratch_(scratch),
      is_seen_(scratch, shader.id_count()),
      keys_(scratch.make_array<uint32_t>(shader.body.size())) {
  for (uint32_t position = 0; position < keys_.size(); ++position)
    keys_[position] = 2 * position + 1;
}

bool Placement::is_movable(const Instruction& value) {
  const auto access = value.get<AccessFlags>(Index::access);
  switch (value.op) {
  case Op::load_const:
  case Op::undefined:
  case Op::load_scalar_arg_amd:
  case Op::load_descriptor:
  case Op::load_smem_amd:
  case Op::load_push_constant:
  case Op::load_constant:
  case Op::load_input:
  case Op::load_input_vertex:
  case Op::load_per_primitive_input:
  case Op::load_interpolated_input:
  case Op::load_frag_coord:
  case Op::inverse_ballot:
  case Op::mov: return true;
  case Op::load_ubo: return !access.has(Access::Volatile);
  case Op::load_ssbo: return access.has(Access::Reorderable) && !access.has(Access::Volatile);
  default:
    return value.family() == Family::Alu &&
           (value.has(Property::Gathers) || is_comparison(value) || is_cheap_alu(value));
  }
}

void Placement::pass(const Instruction& reader) {
  const bool looks_around = reader.has(Property::NeedsQuads) || reader.has(Property::SeesLanes);
  if (!looks_around && !(is_seen_[reader.id] && is_movable(reader))) return;
  for (const Source source : reader.sources)
    is_seen_[source->id] |= !is_shared_by_lanes(*source);
}

void Placement::move(uint32_t position, uint32_t before) {
  keys_[position] = 2 * before;
  has_moved_ = true;
}

/// A counting sort.
void Placement::commit() {
  if (!has_moved_) return;
  const std::span<uint32_t> starts = scratch_.make_array<uint32_t>(2 * keys_.size() + 2);
  for (const uint32_t key : keys_)
    ++starts[key + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<Instruction*> sorted(keys_.size());
  for (size_t position = 0; position < keys_.size(); ++position)
    sorted[starts[keys_[position]]++] = shader_.body[position];
  shader_.body.swap(sorted);
}

}  // namespace aco::nir
