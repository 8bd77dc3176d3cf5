#include "compiler/nir/rules/rule.h"

#include <bit>

#include "compiler/nir/rules/terms.h"

namespace aco::nir {
namespace {

using enum Op;
using enum RuleNode::Kind;
using enum Feature;

#include "compiler/nir/rules/tables.inc"

constexpr Op alu_ops[] = {
#define OP(name, ...) name,
#include "compiler/nir/ops/alu.def"
#undef OP
};
constexpr size_t op_limit = static_cast<size_t>(alu_ops[std::size(alu_ops) - 1]) + 1;

struct IndexedPatterns {
  constexpr explicit IndexedPatterns(std::span<const Pattern> sorted) : patterns(sorted) {
    for (const Pattern& pattern : patterns)
      ++starts[static_cast<size_t>(pattern.nodes[0].op) + 1];
    for (size_t op = 0; op < op_limit; ++op)
      starts[op + 1] += starts[op];
  }

  std::span<const Pattern> patterns;
  std::array<uint16_t, op_limit + 1> starts = {};
};

constexpr IndexedPatterns sets[] = {IndexedPatterns(algebraic_patterns), IndexedPatterns(late_algebraic_patterns),
                                    IndexedPatterns(lower_flrp_patterns), IndexedPatterns(lower_alu_patterns)};

/// To 8, 16, 32 and 64 bits. There is no float of 8.
constexpr Op conversions[][4] = {
    {b2i8, b2i16, b2i32, b2i64}, {b2f16, b2f16, b2f32, b2f64}, {i2i8, i2i16, i2i32, i2i64},
    {u2u8, u2u16, u2u32, u2u64}, {i2f16, i2f16, i2f32, i2f64}, {u2f16, u2f16, u2f32, u2f64},
    {f2i8, f2i16, f2i32, f2i64}, {f2u8, f2u16, f2u32, f2u64},  {f2f16, f2f16, f2f32, f2f64},
};

constexpr auto conversion_rows = [] {
  std::array<const Op*, op_limit> rows = {};
  for (const auto& row : conversions)
    for (const Op op : row)
      rows[static_cast<size_t>(op)] = row;
  return rows;
}();

}  // namespace

std::span<const Pattern> patterns_of(RuleSet set) { return sets[static_cast<size_t>(set)].patterns; }

std::span<const Pattern> patterns_for(RuleSet set, Op op) {
  const auto index = static_cast<size_t>(with_result_size(op, 32));
  if (index >= op_limit) return {};
  const auto& [patterns, starts] = sets[static_cast<size_t>(set)];
  return patterns.subspan(starts[index], starts[index + 1] - starts[index]);
}

Op with_result_size(Op op, unsigned bits) {
  const auto index = static_cast<size_t>(op);
  return index < op_limit && conversion_rows[index] ? conversion_rows[index][std::countr_zero(bits / 8)] : op;
}

}  // namespace aco::nir
