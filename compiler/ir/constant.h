#pragma once

#include <cstdint>

namespace aco {

/// The operand codes of constants.
namespace constant_code {
inline constexpr unsigned zero = 128;
inline constexpr unsigned sixty_four = 192;
inline constexpr unsigned minus_sixteen = 208;
inline constexpr unsigned first_float = 240;  ///< 0.5, -0.5, 1, -1, 2, -2, 4, -4
inline constexpr unsigned inverse_two_pi = 248;
inline constexpr unsigned literal = 255;
}  // namespace constant_code

/// The code of the inline constant that reads as `bits` in an operand of `bytes` bytes, or else `literal`.
unsigned code_of_constant(uint64_t bits, unsigned bytes, bool has_inverse_two_pi);

/// What an inline constant reads as in an operand of `bytes` bytes: integers sign-extend, floats take the width.
uint64_t inline_constant_bits(unsigned code, unsigned bytes);

}  // namespace aco
