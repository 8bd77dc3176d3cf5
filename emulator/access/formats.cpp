#include "emulator/access/formats.h"

#include <algorithm>

#include "emulator/alu/floats.h"

namespace aco::emulator {
namespace {

/// The bits of each channel from the lowest up, by the code of the data format, whose name lists them from the highest.
constexpr uint8_t layouts[16][4] = {
    {},
    {8},
    {16},
    {8, 8},
    {32},
    {16, 16},
    {11, 11, 10},
    {10, 11, 11},
    {2, 10, 10, 10},
    {10, 10, 10, 2},
    {8, 8, 8, 8},
    {32, 32},
    {16, 16, 16, 16},
    {32, 32, 32},
    {32, 32, 32, 32},
};

enum class Number : uint8_t { Unorm, Snorm, Uscaled, Sscaled, Uint, Sint, SnormOgl, Float };

/// gfx7 to gfx9 fetch each channel by itself. The others want the element aligned too, up to a dword.
bool is_aligned(uint64_t address, unsigned channel_bits, unsigned element_bytes, Level level) {
  const bool goes_by_channel = level >= Level::Gfx7 && level <= Level::Gfx9 && channel_bits % 8 == 0;
  return address % (goes_by_channel ? channel_bits / 8 : std::min(element_bytes, 4U)) == 0;
}

/// Before gfx9 and Stoney, the two bits of alpha in 2_10_10_10 are unsigned whatever the format says.
Number number_of_alpha(Number number, const Chip& chip) {
  if (chip.level >= Level::Gfx9 || chip.name == "stoney") return number;
  return number == Number::Snorm     ? Number::Unorm
         : number == Number::Sscaled ? Number::Uscaled
         : number == Number::Sint    ? Number::Uint
                                     : number;
}

double real_value(uint32_t field, unsigned bits, Number number) {
  const auto as_signed = static_cast<double>(static_cast<int64_t>(sign_extend(field, bits)));
  const auto all_ones = static_cast<double>(low_bits(bits));
  switch (number) {
  case Number::Unorm: return field / all_ones;
  case Number::Snorm: return std::max(as_signed / static_cast<double>(low_bits(bits - 1)), -1.0);
  case Number::SnormOgl: return (2 * as_signed + 1) / all_ones;
  case Number::Uscaled: return field;
  case Number::Sscaled: return as_signed;
  // Floats of 10 and 11 bits are the upper bits of an f16, without its sign.
  default: return FloatFormat(bits == 32 ? 32 : 16, {}).decode(bits < 16 ? field << (15 - bits) : field);
  }
}

uint32_t convert(uint32_t field, unsigned bits, Number number, unsigned result_bits) {
  if (number == Number::Uint || (number == Number::Float && bits == result_bits)) return field;
  if (number == Number::Sint) return static_cast<uint32_t>(sign_extend(field, bits));
  return static_cast<uint32_t>(FloatFormat(result_bits, {}).encode(real_value(field, bits, number)));
}

}  // namespace

void load_typed(const Step& step, Transfer& transfer, unsigned lane, Address address, unsigned channels) {
  const MemoryFields& fields = step.instruction.memory();
  const auto& layout = layouts[fields.data_format % std::size(layouts)];
  const auto number = static_cast<Number>(fields.number_format);
  const unsigned element_bytes = (layout[0] + layout[1] + layout[2] + layout[3]) / 8U;
  const unsigned result_bits = step.instruction.has(Trait::D16) ? 16 : 32;
  address.is_undefined |= !element_bytes || !is_aligned(address.place, layout[0], element_bytes, step.target.level());
  if (address.room < element_bytes) address.room = 0;

  unsigned first_bit = 0;
  for (unsigned channel = 0; channel < channels; first_bit += layout[channel++]) {
    const unsigned bits = layout[channel];
    if (!bits) {
      const Number kind = number == Number::Uint || number == Number::Sint ? Number::Uint : Number::Uscaled;
      transfer.set_channel(lane, channel, {convert(channel == 3, 1, kind, result_bits)});
      continue;
    }
    const Address place = address.plus(uint64_t{first_bit} / 32 * 4);
    const Dword field = transfer.fetch(lane, place, std::min(element_bytes, 4U), channel).field(first_bit % 32, bits);
    const Number kind = channel == 3 && bits == 2 ? number_of_alpha(number, step.target.chip()) : number;
    transfer.set_channel(lane, channel,
                         Dword::computed(convert(field.bits, bits, kind, result_bits), field.undefined != 0));
  }
}

}  // namespace aco::emulator
