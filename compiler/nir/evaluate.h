// What the ALU operations mean, in plain C++. It shares nothing with the emulator, so each can check the other.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "compiler/ir/shader_info.h"
#include "compiler/nir/op.h"

namespace aco::nir {

/// One component of an ALU operation's result, zero-extended like the sources.
///
/// `bits` is the size of the slots that have none in the operation's row. Most operations go component by component,
/// and take one value for each source. Where the row fixes a number of components, `sources` has all of a source's in
/// turn, and `component` picks from the result's.
///
/// There is no result where NIR leaves it undefined, as for a division by zero or a float beyond an integer's range,
/// nor for float arithmetic that `mode` does not round to the nearest. Conversions obey every mode. Functions that
/// the hardware approximates are as exact as the host's, and every NaN is the positive quiet one.
std::optional<uint64_t> evaluate(Op op, unsigned bits, std::span<const uint64_t> sources, FloatMode mode = {},
                                 unsigned component = 0);

/// The value of an f16, f32 or f64.
double decode_float(uint64_t pattern, unsigned bits);
uint64_t encode_float(double value, unsigned bits, Rounding rounding = Rounding::NearestEven);

}  // namespace aco::nir
