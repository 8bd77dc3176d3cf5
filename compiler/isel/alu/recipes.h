// What takes more than one instruction. The table says which operations, sizes and ALUs each of these is for.
#pragma once

#include "compiler/isel/alu/calculator.h"

namespace aco::isel::alu {

using RecipeFunction = Operand(Calculator& calculate, const Step& step);

// booleans.cpp
bool is_boolean_operation(nir::Op op);
RecipeFunction compute_boolean, choose, convert_boolean;

// sums.cpp
RecipeFunction add, add_in_halves, negate, take_magnitude, take_sign, take_carry, saturate_unsigned, saturate_signed,
    pick_extreme, compare_wide;

// products.cpp
RecipeFunction multiply, multiply_wide, multiply_high, multiply_24, multiply_to_wide, sum_products;
/// Tells `opt` if a factor fits 16 or 24 bits, with which multiplications can add as well.
Operand with_range(Calculator& calculate, Operand factor);

// bits.cpp
RecipeFunction apply_to_halves, merge_bits, shift_left, shift_narrow, shift_wide, shift_pair, extract_bits,
    extract_field, insert_field, test_bit, count_bits, search_halves, search_narrow, find_highest_bit,
    count_leading_zeros;

// floats.cpp
RecipeFunction fuse_unless_zero, pick_float, change_sign, saturate_float, take_float_sign, take_fraction,
    take_float_apart, scale_half, quantize, approximate, take_sine;
/// The float of that size for 2 to the power of `exponent`, or its negative.
Operand power_of_two(Calculator& calculate, int exponent, unsigned bits, bool is_negative = false);

// doubles.cpp
RecipeFunction subtract_doubles, truncate_double, round_double_one_way, round_double_to_even;

// conversions.cpp
RecipeFunction keep, resize, join_halves, pick_half, byte_to_half, integer_to_half, wide_to_single, wide_to_double,
    float_to_wide, round_to_half, pack_halves, unpack_half;

inline constexpr uint32_t sign_bit = 0x80000000;

}  // namespace aco::isel::alu
