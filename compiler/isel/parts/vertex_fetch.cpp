// An element is fetched in the best way that its format and its alignment allow: by one typed load, by a typed load
// for each channel, or byte by byte with the conversion in the ALU.
#include "compiler/isel/parts/vertex_fetch.h"

#include <algorithm>

#include "compiler/nir/formats.h"

namespace aco::isel {
namespace {

using enum Opcode;
using nir::NumericKind;

/// The hardware's data formats, by the bits of the first channel and the number of channels.
struct DataFormat {
  uint8_t bits;
  uint8_t channels;
  uint8_t code;
};

constexpr DataFormat data_formats[] = {{8, 1, 1},  {8, 2, 3},   {8, 4, 10},  {16, 1, 2},  {16, 2, 5}, {16, 4, 12},
                                       {32, 1, 4}, {32, 2, 11}, {32, 3, 13}, {32, 4, 14}, {10, 4, 9}, {11, 3, 6}};

std::optional<uint8_t> find_data_format(unsigned bits, unsigned channels) {
  for (const DataFormat& row : data_formats)
    if (row.bits == bits && row.channels == channels) return row.code;
  return std::nullopt;
}

/// The other kinds are in the order of the hardware's codes.
constexpr uint8_t number_format_of(NumericKind kind) {
  constexpr uint8_t floating = 7;
  return kind == NumericKind::Float ? floating : static_cast<uint8_t>(kind);
}

constexpr bool is_signed(NumericKind kind) {
  return kind == NumericKind::Snorm || kind == NumericKind::Sscaled || kind == NumericKind::Sint;
}

constexpr bool is_integer(NumericKind kind) { return kind == NumericKind::Uint || kind == NumericKind::Sint; }

/// Otherwise a typed load needs only each channel to be aligned.
bool aligns_whole_elements(const Target& target) {
  return target.level() == Level::Gfx6 || target.level() >= Level::Gfx10;
}

/// These chips take the two bits of alpha in a packed format as unsigned.
bool has_unsigned_alpha_bug(const Target& target) {
  return target.level() <= Level::Gfx8 && target.chip().name != "stoney";
}

class Fetcher {
public:
  Fetcher(PartBuilder& builder, const part::Attribute& attribute, const PartBuilder::BufferPlace& place)
      : builder_(builder),
        format_(nir::formats()[attribute.format]),
        place_(place),
        dwords_(attribute.to.dwords()),
        alignment_(attribute.alignment ? std::min(*attribute.alignment & -*attribute.alignment, 4U)
                                       : natural_alignment(format_)) {}

  Operand fetch() {
    const std::span<Operand> result = builder_.scratch().make_array(dwords_, Operand::constant(0));
    if (format_.bits[0] == 64) {
      const unsigned present = std::min(dwords_, 2U * format_.channels);
      for (unsigned first = 0; first < present; first += 4) {
        const unsigned count = std::min(present - first, 4U);
        fetch_dwords(result.subspan(first, count), place_.plus(4 * first));
      }
    } else {
      if (dwords_ == 4) result[3] = is_integer(format_.kind) ? Operand::constant(1) : float_constant(1);
      unsigned needed = 0;
      for (unsigned channel = 0; channel < format_.channels; ++channel)
        if (format_.components[channel] < dwords_) needed = channel + 1;
      std::array<Operand, 4> channels;
      if (needed) fetch_channels(std::span(channels).first(needed));
      for (unsigned channel = 0; channel < needed; ++channel)
        if (format_.components[channel] < dwords_) result[format_.components[channel]] = channels[channel];
    }
    return builder_.concatenate(result, true);
  }

private:
  /// Of the element up to a dword, or with three channels that of a channel.
  static unsigned natural_alignment(const nir::Format& format) {
    return std::min(format.bytes() & -format.bytes(), 4U);
  }

  void load_typed(std::span<Operand> channels, uint8_t data_format, NumericKind kind,
                  const PartBuilder::BufferPlace& place) {
    constexpr Opcode opcodes[] = {tbuffer_load_format_x, tbuffer_load_format_xy, tbuffer_load_format_xyz,
                                  tbuffer_load_format_xyzw};
    const Emitted loaded = builder_.load(opcodes[channels.size() - 1], channels.size(), place);
    loaded->memory().data_format = data_format;
    loaded->memory().number_format = number_format_of(kind);
    std::ranges::copy(builder_.split(loaded, 4), channels.begin());
  }

  /// Up to four bytes that are aligned only as the element is, zero-extended.
  Operand load_pieces(unsigned bytes, const PartBuilder::BufferPlace& place) {
    const Opcode opcode = alignment_ == 1 ? buffer_load_ubyte : buffer_load_ushort;
    Operand whole = builder_.load(opcode, 1, place);
    for (unsigned done = alignment_; done < bytes; done += alignment_) {
      const Operand piece = builder_.load(opcode, 1, place.plus(done));
      whole = builder_.alu(v_or_b32, {builder_.alu(v_lshlrev_b32, {8 * done, piece}), whole});
    }
    return whole;
  }

  void fetch_dwords(std::span<Operand> dwords, const PartBuilder::BufferPlace& place) {
    if (const std::optional<uint8_t> code = find_data_format(32, dwords.size()); code && alignment_ == 4)
      return load_typed(dwords, *code, NumericKind::Uint, place);
    for (unsigned dword = 0; dword < dwords.size(); ++dword)
      dwords[dword] = load_pieces(4, place.plus(4 * dword));
  }

  void fetch_channels(std::span<Operand> channels) {
    const unsigned bits = format_.bits[0];
    if (bits == 32) return fetch_dwords(channels, place_);
    const unsigned unit_bytes = format_.is_packed() ? 4 : bits / 8;
    if (alignment_ < unit_bytes) return convert_in_alu(channels);

    // A load may have the format of the channels that are needed, whatever follows them.
    for (unsigned first = 0; first < channels.size();) {
      const unsigned width = format_.is_packed() ? format_.channels : widest_load(first, channels.size());
      const unsigned count = std::min<unsigned>(width, channels.size() - first);
      load_typed(channels.subspan(first, count), find_data_format(bits, width).value_or(0), format_.kind,
                 place_.plus(first * unit_bytes));
      first += count;
    }
    if (channels.size() == 4 && format_.bits[3] == 2 && is_signed(format_.kind) &&
        has_unsigned_alpha_bug(builder_.target()))
      channels[3] = signed_alpha(channels[3]);
  }

  /// In channels: 1, 2 or 4.
  unsigned widest_load(unsigned first, unsigned needed) const {
    unsigned width = std::min(std::bit_ceil(needed - first), std::bit_floor(format_.channels - first));
    while (aligns_whole_elements(builder_.target()) && std::min(width * format_.bits[0] / 8, 4U) > alignment_)
      width /= 2;
    return width;
  }

  /// From the unsigned number that the hardware made of the two bits.
  Operand signed_alpha(Operand alpha) {
    // The floats 0, 1/3, 2/3 and 1 have 0 to 3 in the low bits of their exponents.
    constexpr unsigned first_exponent_bit = 23;
    if (format_.kind == NumericKind::Sscaled) alpha = builder_.alu(v_cvt_u32_f32, {alpha});
    return convert(alpha, format_.kind == NumericKind::Snorm ? first_exponent_bit : 0, 2);
  }

  void convert_in_alu(std::span<Operand> channels) {
    const Operand packed = format_.is_packed() ? load_pieces(4, place_) : Operand();
    unsigned first_bit = 0;
    for (unsigned channel = 0; channel < channels.size(); first_bit += format_.bits[channel++]) {
      const unsigned bits = format_.bits[channel];
      channels[channel] = format_.is_packed() ? convert(packed, first_bit, bits)
                                              : convert(load_pieces(bits / 8, place_.plus(first_bit / 8)), 0, bits);
    }
  }

  /// What a typed load would make of a field.
  Operand convert(Operand dword, unsigned first_bit, unsigned bits) {
    const NumericKind kind = format_.kind;
    const bool is_extended = !format_.is_packed() && !is_signed(kind);
    Operand value =
        is_extended ? dword : builder_.alu(is_signed(kind) ? v_bfe_i32 : v_bfe_u32, {dword, first_bit, bits});
    if (is_integer(kind)) return value;
    if (kind == NumericKind::Float) {
      // Floats of 10 and 11 bits are the upper bits of an f16, without its sign.
      if (bits < 16) value = builder_.alu(v_lshlrev_b32, {15 - bits, value});
      return builder_.alu(v_cvt_f32_f16, {value});
    }
    value = builder_.alu(is_signed(kind) ? v_cvt_f32_i32 : v_cvt_f32_u32, {value});
    if (kind != NumericKind::Unorm && kind != NumericKind::Snorm) return value;
    if (const uint64_t largest = low_bits(bits - is_signed(kind)); largest > 1)
      value = builder_.alu(v_mul_f32, {float_constant(1 / static_cast<float>(largest)), value});
    return is_signed(kind) ? builder_.alu(v_max_f32, {float_constant(-1), value}) : value;
  }

  PartBuilder& builder_;
  const nir::Format& format_;
  const PartBuilder::BufferPlace& place_;
  unsigned dwords_;
  /// 1, 2 or 4.
  unsigned alignment_;
};

}  // namespace

Operand fetch_attribute(PartBuilder& builder, const part::Attribute& attribute, const PartBuilder::BufferPlace& place) {
  return Fetcher(builder, attribute, place).fetch();
}

}  // namespace aco::isel
