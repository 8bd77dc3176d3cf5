#include "compiler/ir/matrix_sizes.h"

#include "compiler/support/arithmetic.h"

namespace aco {

/// The name tells the shape: v_wmma_f32_16x16x16_f16 has a result of f32, a depth of 16 and sources of f16.
MatrixSizes matrix_sizes(Opcode opcode, const Target& target) {
  const std::string_view name = name_of(opcode);
  constexpr unsigned rows = 16;
  const unsigned source_bits = name.ends_with("16") ? 16 : name.ends_with('8') ? 8 : 4;
  const unsigned depth = name.find("x64") != name.npos ? 64 : name.find("x32") != name.npos ? 32 : 16;
  const auto spread = [&](unsigned columns, unsigned bits) {
    return divide_rounding_up(rows * columns * bits, 32 * target.wave_size());
  };
  // On gfx11 each lane holds a whole row of the sources, and a dword for each element of the result.
  if (target.level() < Level::Gfx12) return {depth * source_bits / 32, depth * source_bits / 32, spread(rows, 32)};
  const unsigned stored_depth = name.starts_with("v_swmmac") ? depth / 2 : depth;
  const unsigned result_bits = name.find("32_16x") != name.npos ? 32 : 16;
  return {spread(stored_depth, source_bits), spread(depth, source_bits), spread(rows, result_bits)};
}

}  // namespace aco
