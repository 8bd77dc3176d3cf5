// A load looks back through the accesses of its space for one that holds its bytes, and gives up at a store that may
// overlap them. Addresses are compared as a value plus a constant. What other invocations write counts only after a
// barrier or an atomic operation, or for an access that is coherent or volatile.
#include "compiler/nir/opt/known_memory.h"

#include <algorithm>
#include <ranges>

#include "compiler/nir/opt/accesses.h"
#include "compiler/nir/opt/effects.h"
#include "compiler/nir/sources.h"
#include "compiler/support/arithmetic.h"

namespace aco::nir {
namespace {

using Space = KnownMemory::Space;
using Spaces = KnownMemory::Spaces;

/// How many accesses a load looks back.
constexpr size_t window = 64;

std::optional<Space> space_of(const Instruction& access) {
  switch (access.op) {
  case Op::load_local:
  case Op::store_local: return Space::Variables;
  case Op::load_scratch:
  case Op::store_scratch: return Space::Scratch;
  case Op::load_shared:
  case Op::store_shared: return Space::Shared;
  case Op::load_ssbo:
  case Op::store_ssbo:
  case Op::load_global:
  case Op::store_global:
  case Op::bindless_image_load:
  case Op::bindless_image_store: return Space::Device;
  default: return std::nullopt;
  }
}

Spaces spaces_written_by(const Instruction& instruction) {
  if (!instruction.has(Property::Acts) || instruction.family() == Family::Structure) return {};
  if (const std::optional<Space> space = space_of(instruction)) return *space;
  if (instruction.is(Op::store_output) || instruction.is(Op::unit_test_amd)) return {};
  if (instruction.is(Op::call)) return {Space::Variables, Space::Scratch, Space::Shared, Space::Device};
  if (instruction.is(Op::store_buffer_amd)) return {Space::Scratch, Space::Device};
  return {Space::Shared, Space::Device};
}

/// The bytes of an access. Those of an image have no `size`.
struct Place {
  /// A descriptor or a variable, if the access has one.
  const Instruction* object = nullptr;
  /// The part of the address that is not constant, if there is one.
  Source dynamic;
  int64_t offset = 0;
  int64_t size = 0;

  bool has_origin_of(const Place& other) const {
    return size && other.size && object == other.object && dynamic.value == other.dynamic.value &&
           dynamic.swizzle[0] == other.dynamic.swizzle[0];
  }
};

unsigned component_bytes(const Instruction& data) { return data.bits == 1 ? 4 : data.bits / 8; }

Place place_of(const Instruction& access) {
  if (access.family() == Family::Image) return {};
  const std::span<const Source> address = access.sources.subspan(access.has_result() ? 0 : 1);
  Place place = {.object = address.size() == 2 ? address[0].value : nullptr,
                 .dynamic = origin_of(address.back()),
                 .offset = access.get<int32_t>(Index::base),
                 .size = component_bytes(data_of(access)) * data_of(access).components};
  const auto take_constant = [&](Source term, Source rest) {
    const std::optional<uint64_t> constant = constant_of(term);
    // Far from zero, a sum may wrap round to the same address as another.
    const int64_t value = constant ? sign_extend(*constant, term->bits) : 0;
    if (!constant || value < -(1 << 30) || value > 1 << 30) return false;
    place.offset += value;
    place.dynamic = rest;
    return true;
  };
  if (!take_constant(place.dynamic, {}) && place.dynamic->is(Op::iadd)) {
    const Source a = origin_of(place.dynamic->sources[0].component(place.dynamic.swizzle[0]));
    const Source b = origin_of(place.dynamic->sources[1].component(place.dynamic.swizzle[0]));
    if (!take_constant(b, a)) take_constant(a, b);
  }
  return place;
}

bool are_separate_objects(const Instruction& a, const Instruction& b, bool is_restricted) {
  if (a.is(Op::variable) && b.is(Op::variable)) return a.get(Index::base) != b.get(Index::base);
  return is_restricted && are_different_bindings(a, b);
}

bool may_overlap(const Place& a, const Place& b, bool is_restricted) {
  if (a.object && b.object && are_separate_objects(*a.object, *b.object, is_restricted)) return false;
  return !a.has_origin_of(b) || (a.offset < b.offset + b.size && b.offset < a.offset + a.size);
}

/// The components of `access`, which is at `held`, that a load from `wanted` gets.
std::optional<Source> part_of(Instruction& access, const Place& held, const Instruction& load, const Place& wanted) {
  if (load.family() == Family::Image)
    return is_same_computation(access, load) ? std::optional<Source>(access) : std::nullopt;
  Instruction& data = access.has_result() ? access : *access.sources[0];
  const int64_t distance = wanted.offset - held.offset;
  if (!held.has_origin_of(wanted) || data.bits != load.bits || distance < 0 || distance + wanted.size > held.size ||
      distance % component_bytes(data) != 0)
    return std::nullopt;
  const auto first = static_cast<unsigned>(distance / component_bytes(data));
  if (!access.has_result() && (~access.get(Index::wrmask) >> first & low_bits(load.components)) != 0)
    return std::nullopt;
  return Source(data, Swizzle::from(first));
}

bool is_same_source(const Instruction& a, size_t in_a, const Instruction& b, size_t in_b) {
  if (a.sources[in_a].value != b.sources[in_b].value) return false;
  for (unsigned position = 0; position < a.components_read(in_a); ++position)
    if (a.sources[in_a].swizzle[position] != b.sources[in_b].swizzle[position]) return false;
  return true;
}

}  // namespace

bool is_same_computation(const Instruction& a, const Instruction& b) {
  if (a.op != b.op || a.bits != b.bits || a.components != b.components || a.sources.size() != b.sources.size() ||
      !std::ranges::equal(a.data, b.data))
    return false;
  const bool is_swapped = a.has(Property::Commutes) && is_same_source(a, 0, b, 1) && is_same_source(a, 1, b, 0);
  for (size_t i = is_swapped ? 2 : 0; i < a.sources.size(); ++i)
    if (!is_same_source(a, i, b, i)) return false;
  return true;
}

KnownMemory::KnownMemory(const Shader& shader, const Structure& structure, const DominatorTree& dominators,
                         Arena& scratch)
    : structure_(structure),
      dominators_(dominators),
      written_in_(scratch, structure.block_count()),
      accesses_{ArenaVector<Instruction*>(scratch), ArenaVector<Instruction*>(scratch),
                ArenaVector<Instruction*>(scratch), ArenaVector<Instruction*>(scratch)} {
  for (const Instruction* instruction : shader.body) {
    const Structure::Block& block = structure[structure.block_of(*instruction)];
    if (block.loop)
      written_in_[block.loop] |=
          instruction->is(Op::end_loop) ? written_in_[block.partner] : spaces_written_by(*instruction);
  }
}

std::optional<Source> KnownMemory::find(const Instruction& load) const {
  const std::optional<Space> space = space_of(load);
  if (!space || !load.has_result() || access_of(load).has_any({Access::Volatile, Access::Coherent}))
    return std::nullopt;
  const Place wanted = place_of(load);
  for (Instruction* access : accesses_[static_cast<size_t>(*space)] | std::views::reverse | std::views::take(window)) {
    const Place held = place_of(*access);
    if (is_available(*access, load))
      if (const std::optional<Source> part = part_of(*access, held, load, wanted)) return part;
    const bool is_restricted = (access_of(load) | access_of(*access)).has(Access::Restrict);
    if (!access->has_result() && may_overlap(held, wanted, is_restricted)) break;
  }
  return std::nullopt;
}

void KnownMemory::note(Instruction& instruction) {
  if (const std::optional<Space> space = space_of(instruction))
    accesses_[static_cast<size_t>(*space)].push_back(&instruction);
  else if (instruction.is(Op::begin_loop))
    // An access of shared memory cannot say that it is coherent, and the loop may be waiting for it to change.
    forget(written_in_[structure_.block_of(instruction)] | Space::Shared);
  else
    forget(spaces_written_by(instruction));
}

void KnownMemory::forget(Spaces spaces) {
  for (size_t space = 0; space < space_count; ++space)
    if (spaces.has(static_cast<Space>(space))) accesses_[space].clear();
}

bool KnownMemory::is_available(const Instruction& access, const Instruction& load) const {
  return dominators_.dominates(structure_.block_of(access), structure_.block_of(load));
}

}  // namespace aco::nir
