#include "compiler/isel/images/texel.h"

#include <algorithm>
#include <array>
#include <bit>

#include "compiler/isel/memory/formatted.h"

namespace aco::isel {
namespace {

using enum Opcode;

/// A 64-bit format has only red and alpha, which take two channels each.
constexpr unsigned wide_red = 0b0011;
constexpr unsigned wide_alpha = 0b1100;

}  // namespace

Texel::Texel(Selector& selector, const nir::Instruction& load, bool is_sparse)
    : selector_(selector), load_(load), is_sparse_(is_sparse), components_(load.components - is_sparse) {
  const unsigned used = selector.used_components(load) & low_bits(components_);
  // No instruction loads less than one channel.
  channels_ = std::max(load.bits == 64 ? (used & 0b0001 ? wide_red : 0) | (used & 0b1000 ? wide_alpha : 0) : used, 1U);
}

bool Texel::is_supported() const { return components_ <= 4 && has_channels_of(load_.bits, selector_.target()); }

unsigned Texel::channel_bytes() const { return bytes_of_channel(load_.bits, selector_.target()); }

RegClass Texel::reg_class() const {
  const unsigned bytes = std::popcount(channels_) * channel_bytes();
  return RegClass::vgpr_bytes(is_sparse_ ? round_up(bytes, 4) + 4 : bytes);
}

Operand Texel::initial_value() const {
  if (!is_sparse_) return Operand::undefined(rc::v1);
  std::array<Operand, 5> zeros;
  zeros.fill(Operand::constant(0));
  const Definition result = selector_.temp(reg_class());
  // The load overwrites it, so a shared one would only be copied.
  return selector_.emit_list(p_create_vector, {&result, 1}, {zeros.data(), result.dwords()})
      .with(DefinitionFlag::NoCse);
}

void Texel::describe(MemoryFields& fields) const {
  fields.dmask = static_cast<uint8_t>(channels_);
  fields.flags.set(MemoryFlag::D16, load_.bits == 16);
  fields.flags.set(MemoryFlag::Tfe, is_sparse_);
}

void Texel::define(Operand loaded) const {
  if (!is_sparse_ && channels_ == low_bits(components_) && load_.bits == 8 * channel_bytes())
    return selector_.define(load_, loaded);

  const std::span<const Operand> pieces = selector_.split(loaded, channel_bytes());
  const auto channel = [&](unsigned index) {
    if (!(channels_ >> index & 1)) return Operand::undefined(RegClass::vgpr_bytes(channel_bytes()));
    return pieces[std::popcount(channels_ & low_bits(index))];
  };
  const unsigned used = selector_.used_components(load_);
  std::array<Operand, 5> components;
  components.fill(Operand::undefined(RegClass::vgpr_bytes(load_.bits / 8)));
  for (unsigned i = 0; i < components_; ++i) {
    if (!(used >> i & 1)) continue;
    if (load_.bits != 64)
      components[i] = channel(i);
    else if (i == 0 || i == 3)
      components[i] = selector_.concatenate({channel(i & 2), channel(i | 1)});
    else
      components[i] = Operand::constant(0, 8);
  }
  if (is_sparse_) {
    const Operand code = pieces[pieces.size() - 4 / channel_bytes()];
    components[components_] = load_.bits == 64 ? selector_.concatenate({code, Operand::constant(0)}) : code;
  }
  selector_.define_components(load_, {components.data(), load_.components});
}

Emitted Texel::load_from_buffer(Operand descriptor, Operand index) {
  // A buffer has no dmask, and gives all the channels up to the last.
  const auto count = static_cast<unsigned>(std::bit_width(channels_));
  channels_ = low_bits(count);
  const Operand operands[] = {descriptor, index, Operand::constant(0), initial_value()};
  const Definition result = selector_.temp(reg_class());
  const Opcode opcode = converting_load_opcode(selector_, std::min<unsigned>(load_.bits, 32), count);
  const Emitted load = selector_.emit_list(opcode, {&result, 1}, {operands, is_sparse_ ? 4U : 3U});
  load->memory().flags.set(MemoryFlag::Idxen);
  load->memory().flags.set(MemoryFlag::Tfe, is_sparse_);
  define(load);
  return load;
}

}  // namespace aco::isel
