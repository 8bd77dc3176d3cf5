#include "compiler/ir/constant.h"

#include "compiler/support/arithmetic.h"

namespace aco {
namespace {

struct InlineFloat {
  uint16_t half;
  uint32_t single;
  uint64_t wide;

  constexpr uint64_t bits(unsigned bytes) const { return bytes == 8 ? wide : bytes == 4 ? single : half; }
};

constexpr InlineFloat inline_floats[] = {
    {0x3800, 0x3f000000, 0x3fe0000000000000}, {0xb800, 0xbf000000, 0xbfe0000000000000},  // 0.5
    {0x3c00, 0x3f800000, 0x3ff0000000000000}, {0xbc00, 0xbf800000, 0xbff0000000000000},  // 1
    {0x4000, 0x40000000, 0x4000000000000000}, {0xc000, 0xc0000000, 0xc000000000000000},  // 2
    {0x4400, 0x40800000, 0x4010000000000000}, {0xc400, 0xc0800000, 0xc010000000000000},  // 4
    {0x3118, 0x3e22f983, 0x3fc45f306dc9c882},                                            // 1/2π
};

}  // namespace

unsigned code_of_constant(uint64_t bits, unsigned bytes, bool has_inverse_two_pi) {
  const int64_t integer = sign_extend(bits, 8 * bytes);
  if (integer >= 0 && integer <= 64) return constant_code::zero + integer;
  if (integer >= -16 && integer < 0) return constant_code::sixty_four - integer;
  if (bytes == 1) return constant_code::literal;
  // All of them but the last are powers of two.
  if (bytes == 4 && bits << 41 != 0 && bits != inline_floats[8].single) return constant_code::literal;
  for (unsigned i = 0; i < (has_inverse_two_pi ? 9U : 8U); ++i)
    if (inline_floats[i].bits(bytes) == bits) return constant_code::first_float + i;
  return constant_code::literal;
}

uint64_t inline_constant_bits(unsigned code, unsigned bytes) {
  if (code <= constant_code::sixty_four) return code - constant_code::zero;
  if (code <= constant_code::minus_sixteen) return (uint64_t{constant_code::sixty_four} - code) & low_bits(8 * bytes);
  return inline_floats[code - constant_code::first_float].bits(bytes) & low_bits(8 * bytes);
}

}  // namespace aco
