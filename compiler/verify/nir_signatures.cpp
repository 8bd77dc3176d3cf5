// What the table of operations asks of the sizes of values, and of their marks.

#include <algorithm>
#include <bit>

#include "compiler/nir/sources.h"
#include "compiler/verify/nir_layers.h"
#include "compiler/verify/reporter.h"

namespace aco::nir {
namespace {

bool is_fixed(uint8_t size) { return size != Slot::shared && size != Slot::any; }

bool check_result_size(Faults& faults, const Instruction& value) {
  if (value.info().has_result != value.has_result())
    return faults.fail(value, "{} has {} result", value.name(), value.has_result() ? "no" : "a");
  if (!value.has_result()) return true;
  if (value.bits != 1 && (value.bits < 8 || value.bits > 64 || !std::has_single_bit(value.bits)))
    return faults.fail(value, value, "a value has 1, 8, 16, 32 or 64 bits, not {}", value.bits);
  if (value.components > 5 && value.components != 8 && value.components != 16)
    return faults.fail(value, value, "a value has up to 5 components, or 8, or 16, not {}", value.components);
  return true;
}

/// Holds the slots of one instruction against each other.
class SlotChecker {
public:
  SlotChecker(Faults& faults, const Instruction& instruction) : faults_(faults), instruction_(instruction) {}

  bool check(Slot slot, const Instruction& value, unsigned components) {
    if (slot.bits == Slot::shared && !bits_) bits_ = value.bits;
    if (slot.components == Slot::shared && !components_) components_ = components;
    const unsigned wanted_bits = is_fixed(slot.bits) ? slot.bits : bits_;
    if (slot.bits != Slot::any && value.bits != wanted_bits)
      return fail(value, counted(value.bits, "bit"), std::to_string(wanted_bits));
    if (slot.base == BaseType::Float && value.bits < 16)
      return fail(value, counted(value.bits, "bit"), "a float of 16, 32 or 64");
    if (slot.base == BaseType::Bool && value.bits != 1 && value.bits != 32)
      return fail(value, counted(value.bits, "bit"), "a boolean of 1 or 32");
    if (value.bits == 1 && slot.base != BaseType::Bool && !takes_booleans()) return fail(value, "1 bit", "at least 8");
    const unsigned wanted_components = is_fixed(slot.components) ? slot.components : components_;
    if (slot.components != Slot::any && components != wanted_components)
      return fail(value, counted(components, "component"), std::to_string(wanted_components));
    return true;
  }

private:
  /// A boolean has no layout in memory or in an export.
  bool takes_booleans() const {
    constexpr Op in_memory[] = {Op::load_global, Op::store_global, Op::global_atomic, Op::global_atomic_cas};
    const Family family = instruction_.family();
    if (family == Family::Portable) return std::ranges::find(in_memory, instruction_.op) == std::end(in_memory);
    return family == Family::Structure || family == Family::Alu || family == Family::Subgroup ||
           family == Family::System;
  }

  bool fail(const Instruction& value, const std::string& found, const std::string& wanted) {
    return faults_.fail(instruction_, value, "{} has {}, but {} {} {}", faults_.label(value), found,
                        Faults::keyword_of(instruction_), &value == &instruction_ ? "gives" : "needs", wanted);
  }

  Faults& faults_;
  const Instruction& instruction_;
  unsigned bits_ = 0;
  unsigned components_ = 0;
};

bool check_swizzle(Faults& faults, const Instruction& instruction, const Source& source, unsigned count) {
  if (instruction.family() != Family::Alu && !source.swizzle.is_identity(count))
    return faults.fail(instruction, *source, "only an ALU operation can swizzle its sources");
  for (unsigned position = 0; position < count; ++position)
    if (source.swizzle[position] >= source->components)
      return faults.fail(instruction, *source, "{} has {}, but the swizzle reads number {}", faults.label(*source),
                         counted(source->components, "component"), source.swizzle[position] + 1);
  return true;
}

// ---- Textures ----

using Roles = Flags<TextureRole, uint16_t>;
using enum TextureRole;

struct RoleRule {
  std::string_view name;
  /// Bit n - 1 is set if the source may have n components.
  uint8_t sizes;
  bool may_be_half = true;
};

/// In the order of `TextureRole`.
constexpr RoleRule role_rules[] = {
    {"coord", 0b1111},
    {"projector", 0b1},
    {"comparator", 0b1},
    {"offset", 0b111},
    {"bias", 0b1},
    {"lod", 0b1},
    {"min_lod", 0b1},
    {"ms_index", 0b1},
    {"ddx", 0b111},
    {"ddy", 0b111},
    {"texture_handle", 0b10001000, false},
    {"sampler_handle", 0b1000, false},
    {"backend1", 0b11111, false},
    {"backend2", 0b111},
};

Roles required_roles(Op op) {
  Roles roles = TextureHandle;
  roles.set(SamplerHandle, takes_sampler(op));
  roles.set(Coord, op != Op::txs && op != Op::query_levels && op != Op::texture_samples);
  roles.set(Bias, op == Op::txb);
  roles.set(Lod, op == Op::txl);
  roles.set({Ddx, Ddy}, op == Op::txd);
  roles.set(MsIndex, op == Op::txf_ms || op == Op::fragment_fetch_amd);
  return roles;
}

bool check_texture_sources(Faults& faults, const Instruction& texture) {
  Roles present;
  for (size_t position = 0; position < texture.sources.size(); ++position) {
    const Instruction& value = *texture.sources[position];
    const TextureRole role = texture.role_of(position);
    const RoleRule& rule = role_rules[static_cast<unsigned>(role)];
    if (present.has(role)) return faults.fail(texture, value, "{} has two sources for ({})", texture.name(), rule.name);
    present.set(role);
    if (!(rule.sizes >> (value.components - 1) & 1) || (value.bits != 32 && (value.bits != 16 || !rule.may_be_half)))
      return faults.fail(texture, value, "a value of size {}x{} cannot be a ({})", value.bits, value.components,
                         rule.name);
  }
  // Coordinates that were computed in whole quads come as a backend's source.
  if (present.has(Backend1)) present.set(Coord);
  if (const Roles missing = required_roles(texture.op).without(present); !missing.empty())
    return faults.fail(texture, "{} needs a source for ({})", texture.name(),
                       role_rules[std::countr_zero(missing.bits())].name);
  const Source* ddx = texture.source_for(Ddx);
  const Source* ddy = texture.source_for(Ddy);
  if ((ddx || ddy) && (!ddx || !ddy || (*ddx)->bits != (*ddy)->bits || (*ddx)->components != (*ddy)->components))
    return faults.fail(texture, "(ddx) and (ddy) come together, and have one size");
  const unsigned most = texture.get(Index::is_sparse) ? 5 : 4;
  if (texture.components > most)
    return faults.fail(texture, texture, "{} gives at most {} components", texture.name(), most);
  return true;
}

/// Whether the result differs between lanes if this source does. A descriptor is taken from one lane.
bool follows_source(const Instruction& instruction, size_t position) {
  if (instruction.has(Property::Uniform)) return false;
  switch (instruction.family()) {
  case Family::Structure:
  case Family::Alu: return true;
  case Family::Texture: return !Roles{TextureHandle, SamplerHandle}.has(instruction.role_of(position));
  case Family::Memory: return instruction.info().source(position).components != 4;
  case Family::Image: return position != 0;
  default: return false;
  }
}

}  // namespace

bool check_signature(Faults& faults, const Instruction& instruction) {
  const OpInfo& info = instruction.info();
  if (!check_result_size(faults, instruction)) return false;
  const size_t count = instruction.sources.size();
  const size_t wanted = info.has(Property::Gathers) ? info.result.components : info.source_count;
  if (count != wanted && !instruction.is(Op::phi) && !instruction.is(Op::call) && info.family != Family::Texture)
    return faults.fail(instruction, "{} takes {}, not {}", info.name, counted(wanted, "source"), count);

  SlotChecker slots(faults, instruction);
  if (info.has_result && !slots.check(info.result, instruction, instruction.components)) return false;
  for (size_t position = 0; position < count; ++position) {
    const Source& source = instruction.sources[position];
    const unsigned components = instruction.components_read(position);
    if (!slots.check(info.source(position), *source, components) ||
        !check_swizzle(faults, instruction, source, components))
      return false;
  }
  if (instruction.is(Op::load_const))
    for (const uint64_t value : instruction.data)
      if (value > low_bits(instruction.bits))
        return faults.fail(instruction, "the constant has more bits than its value");
  return info.family != Family::Texture || check_texture_sources(faults, instruction);
}

bool check_mark(Faults& faults, const Instruction& instruction) {
  if (!instruction.has_result() || instruction.is_divergent()) return true;
  if (instruction.has(Property::Divergent))
    return faults.fail(instruction, instruction, "{} is marked 'con', but {} differs between lanes",
                       faults.label(instruction), instruction.name());
  for (size_t position = 0; position < instruction.sources.size(); ++position) {
    const Instruction& source = *instruction.sources[position];
    if (source.is_divergent() && follows_source(instruction, position))
      return faults.fail(instruction, source, "{} is marked 'con', but is computed from {}, which is 'div'",
                         faults.label(instruction), faults.label(source));
  }
  return true;
}

}  // namespace aco::nir
