#include "compiler/isel/memory/formatted.h"

#include <algorithm>
#include <array>

#include "compiler/codec/buffer_format.h"

namespace aco::isel {
namespace {

using enum Opcode;
using nir::NumericKind;

constexpr unsigned max_channels = 4;

/// For one to four channels.
struct FormatOpcodes {
  Opcode dwords[max_channels];
  Opcode halves[max_channels];

  Opcode find(const Emitter& emitter, unsigned bits, unsigned channels) const {
    if (channels == 0 || channels > max_channels || (bits != 16 && bits != 32)) return none;
    const Opcode opcode = (bits == 16 ? halves : dwords)[channels - 1];
    return emitter.has(opcode) ? opcode : none;
  }
};

#define CHANNELS(stem) {stem##_x, stem##_xy, stem##_xyz, stem##_xyzw}
constexpr FormatOpcodes converting_loads{CHANNELS(buffer_load_format), CHANNELS(buffer_load_format_d16)};
constexpr FormatOpcodes converting_stores{CHANNELS(buffer_store_format), CHANNELS(buffer_store_format_d16)};
constexpr FormatOpcodes typed_loads{CHANNELS(tbuffer_load_format), CHANNELS(tbuffer_load_format_d16)};

/// The hardware's data formats for one to four channels of 8, 16 and 32 bits. 0 where there is none.
constexpr uint8_t data_formats[][max_channels] = {{1, 3, 0, 10}, {2, 5, 0, 12}, {4, 11, 13, 14}};
constexpr uint8_t data_format_10_11_11 = 6;
constexpr uint8_t data_format_2_10_10_10 = 9;
/// By `NumericKind`, up to `Float`.
constexpr uint8_t number_formats[] = {0, 1, 2, 3, 4, 5, 7};

/// The bytes of registers that each channel takes.
unsigned channel_room(const Emitter& emitter, unsigned bits) {
  return emitter.has(Feature::UnpackedD16) ? 4 : bits / 8;
}

Emitted load_channels(Selector& selector, const MemoryAccess& access, unsigned position, Opcode opcode, unsigned bits,
                      std::span<Operand> channels) {
  const unsigned room = channel_room(selector, bits);
  const Emitted load = emit_access(selector, access, position, opcode, RegClass::vgpr_bytes(room * channels.size()));
  std::ranges::copy(selector.split(load, room), channels.begin());
  return load;
}

/// What a format that lacks the channel reads as.
Operand missing_channel(const nir::Format& format, unsigned channel, unsigned bits) {
  const bool is_integer = format.kind == NumericKind::Uint || format.kind == NumericKind::Sint;
  const uint32_t one = is_integer ? 1 : bits == 16 ? 0x3c00 : 0x3f800000;
  return Operand::constant(channel == max_channels - 1 && format.bits[0] != 64 ? one : 0, bits / 8);
}

/// How a format lies in memory, in the hardware's terms.
class TypedLayout {
public:
  TypedLayout(const nir::Format& format, const Target& target)
      : format_(format),
        is_split_(format.bits[0] == 64),
        // gfx7 to gfx9 fetch channel by channel. The others can hang on an element that is not aligned.
        needs_alignment_(target.level() == Level::Gfx6 || target.level() >= Level::Gfx10) {}

  unsigned channels() const { return format_.channels * (is_split_ ? 2 : 1); }
  unsigned channel_bytes() const { return is_split_ ? 4 : format_.bits[0] / 8; }

  /// The format for as many as possible of `wanted` channels from `first` on, and how many it has. It may be wider.
  std::pair<BufferFormat, unsigned> fetch(unsigned first, unsigned wanted, unsigned alignment) const {
    const unsigned number = number_formats[static_cast<unsigned>(is_split_ ? NumericKind::Uint : format_.kind)];
    if (format_.is_packed())
      return {{format_.channels == 3 ? data_format_10_11_11 : data_format_2_10_10_10, number}, format_.channels};
    const auto& row = data_formats[std::countr_zero(channel_bytes())];
    const auto is_possible = [&](unsigned count) {
      return row[count - 1] != 0 && first + count <= channels() &&
             (!needs_alignment_ || alignment >= std::min(count * channel_bytes(), 4U));
    };
    unsigned count = std::min(wanted, max_channels);
    if (count == 3 && !is_possible(3) && is_possible(4)) count = 4;
    while (count > 1 && !is_possible(count))
      --count;
    return {{row[count - 1], number}, count};
  }

private:
  const nir::Format& format_;
  bool is_split_;
  bool needs_alignment_;
};

}  // namespace

Opcode converting_load_opcode(const Emitter& emitter, unsigned bits, unsigned channels) {
  return converting_loads.find(emitter, bits, channels);
}

Opcode converting_store_opcode(const Emitter& emitter, unsigned bits, unsigned channels) {
  return converting_stores.find(emitter, bits, channels);
}

bool load_converted(Selector& selector, const MemoryAccess& access, const nir::Instruction& load) {
  const Opcode opcode = converting_loads.find(selector, load.bits, load.components);
  if (opcode == none) return false;
  std::array<Operand, max_channels> room;
  const std::span<Operand> channels(room.data(), load.components);
  const Operand whole = load_channels(selector, access, 0, opcode, load.bits, channels);
  if (whole.bytes() == load.bytes())
    selector.define(load, whole);
  else
    selector.define_components(load, channels);
  return true;
}

bool store_converted(Selector& selector, const MemoryAccess& access, nir::Source value, unsigned mask) {
  // An element is written from its first channel on.
  mask &= low_bits(value->components);
  const unsigned count = std::countr_one(mask);
  const Opcode opcode = converting_stores.find(selector, value->bits, count);
  if (opcode == none || mask >> count != 0) return false;
  Operand data;
  if (channel_room(selector, value->bits) == value->bits / 8U) {
    data = selector.vgprs(value, count);
  } else {
    std::array<Operand, 2 * max_channels> halves;
    halves.fill(Operand::undefined(rc::v2b));
    for (size_t i = 0; i < count; ++i)
      halves[2 * i] = selector.get(value.component(i));
    data = selector.join({halves.data(), size_t{2} * count}, 2, true);
  }
  emit_access(selector, access, 0, opcode, {}, {&data, 1});
  return true;
}

bool load_typed(Selector& selector, const MemoryAccess& access, const nir::Instruction& load,
                const nir::Format& format) {
  const TypedLayout layout(format, selector.target());
  if (format.channels == 0 || format.kind == NumericKind::Srgb || (format.bits[0] == 64 && load.bits != 32) ||
      typed_loads.find(selector, load.bits, 1) == none)
    return false;
  std::array<Operand, nir::max_components> components;
  for (unsigned i = 0; i < std::min<unsigned>(load.components, components.size()); ++i)
    components[i] = missing_channel(format, i, load.bits);

  const unsigned end = std::min<unsigned>(load.components, layout.channels());
  for (unsigned first = 0; first < end;) {
    const unsigned position = first * layout.channel_bytes();
    const auto [fetched, channels] = layout.fetch(first, end - first, access.alignment.at(position));
    if (selector.target().level() >= Level::Gfx10 && !unified_format(fetched, selector.target().level())) return false;
    const unsigned count = std::min(channels, end - first);
    const Emitted emitted = load_channels(selector, access, position, typed_loads.find(selector, load.bits, count),
                                          load.bits, std::span(components).subspan(first, count));
    emitted->memory().data_format = static_cast<uint8_t>(fetched.data);
    emitted->memory().number_format = static_cast<uint8_t>(fetched.number);
    first += count;
  }
  selector.define_components(load, {components.data(), load.components});
  return true;
}

}  // namespace aco::isel
