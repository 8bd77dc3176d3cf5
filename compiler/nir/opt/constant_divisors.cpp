// nir-div-by-const: replaces a division or a remainder by a constant with products and shifts.
//
// It follows Granlund and Montgomery, "Division by Invariant Integers using Multiplication". Where their multiplier
// has one bit too many, it is rounded down and the dividend raised, as in Robison, "N-Bit Unsigned Division Via N-Bit
// Multiply-Add". A dividend with a known bound needs fewer bits of the multiplier, and no care for its sign.
#include <algorithm>
#include <bit>

#include "compiler/nir/lower/formula.h"
#include "compiler/nir/opt/optimizations.h"
#include "compiler/nir/ranges.h"
#include "compiler/support/arithmetic.h"

namespace aco::nir {
namespace {

using enum Op;

/// `factor` is 2^`shift` over the divisor, rounded up.
struct Multiplier {
  uint64_t factor;
  unsigned shift;
  /// The rounding changes no quotient.
  bool is_enough;
};

/// The least that serves dividends of `precision` bits, with a shift of `least_shift` or more. Failing that, the
/// greatest that has `bits` bits. The divisor is no power of two.
Multiplier find_multiplier(uint64_t divisor, unsigned precision, unsigned least_shift, unsigned bits) {
  const unsigned greatest_shift = bits + std::bit_width(divisor) - 1;
  uint64_t quotient = 0;
  uint64_t remainder = 1;
  for (unsigned shift = 0;; ++shift) {
    const uint64_t excess = divisor - remainder;
    const bool is_enough = shift >= std::max(precision, least_shift) && excess - 1 <= low_bits(shift - precision);
    if (is_enough || shift == greatest_shift) return {quotient + 1, shift, is_enough};
    const bool carries = remainder >= excess;
    quotient = 2 * quotient + carries;
    remainder = carries ? remainder - excess : 2 * remainder;
  }
}

class ConstantDivider {
public:
  /// `bound` is the dividend's, as an unsigned number.
  ConstantDivider(FormulaRewriter& make, Source dividend, uint64_t bound, uint64_t divisor)
      : make_(make), dividend_(dividend), bits_(dividend->bits), bound_(bound), divisor_(divisor) {}

  Term compute(Op op) {
    if (!is_signed_division(op) || std::max(bound_, divisor_) <= low_bits(bits_ - 1)) {
      if (op == udiv || op == idiv) return unsigned_quotient(dividend_, bound_, divisor_);
      if (std::has_single_bit(divisor_)) return make_(iand, {dividend_, divisor_ - 1});
      return rest_after(unsigned_quotient(dividend_, bound_, divisor_), divisor_);
    }
    const bool is_negative = sign_extend(divisor_, bits_) < 0;
    const uint64_t magnitude = (is_negative ? -divisor_ : divisor_) & low_bits(bits_);
    if (op == imod && !is_negative && std::has_single_bit(divisor_)) return make_(iand, {dividend_, divisor_ - 1});
    const Term quotient = signed_quotient(magnitude);
    if (op == idiv) return is_negative ? make_(ineg, {quotient}) : quotient;
    const Term remainder = rest_after(quotient, magnitude);
    if (op == irem) return remainder;
    const Term is_opposed = is_negative ? make_(ilt, {0, remainder}) : make_(ilt, {remainder, 0});
    return make_(bcsel, {is_opposed, make_(iadd, {remainder, divisor_}), remainder});
  }

private:
  Term rest_after(Term quotient, uint64_t divisor) {
    return make_(isub, {dividend_, make_(imul, {quotient, divisor})});
  }

  Term unsigned_quotient(Term dividend, uint64_t bound, uint64_t divisor) {
    const unsigned zeros = std::countr_zero(divisor);
    if (std::has_single_bit(divisor)) return make_.shifted(ushr, dividend, zeros);
    if (bound / 2 < divisor)
      return make_(bcsel, {make_(uge, {dividend, divisor}), make_.constant(1, bits_), make_.constant(0, bits_)});

    const unsigned precision = std::bit_width(bound);
    if (bits_ == 32) {
      const Multiplier least = find_multiplier(divisor, precision, 0, bits_);
      if (least.shift < bits_ && least.factor * bound <= UINT32_MAX)
        return make_(ushr, {make_(imul, {dividend, least.factor}), least.shift});
    }
    Multiplier multiplier = find_multiplier(divisor, precision, bits_, bits_);
    if (!multiplier.is_enough) {
      if (zeros != 0) return unsigned_quotient(make_(ushr, {dividend, zeros}), bound >> zeros, divisor >> zeros);
      // The greatest dividend has its neighbour's quotient, since its divisors never come here.
      dividend = make_(uadd_sat, {dividend, 1});
      --multiplier.factor;
    }
    return make_.shifted(ushr, make_(umul_high, {dividend, multiplier.factor}), multiplier.shift - bits_);
  }

  Term signed_quotient(uint64_t divisor) {
    if (divisor == 1) return dividend_;
    const Term sign = make_(ishr, {dividend_, bits_ - 1});
    if (std::has_single_bit(divisor))
      return make_(ishr, {make_(iadd, {dividend_, make_(iand, {sign, divisor - 1})}), std::countr_zero(divisor)});
    const Multiplier multiplier = find_multiplier(divisor, bits_ - 1, bits_, bits_);
    Term high = make_(imul_high, {dividend_, multiplier.factor});
    // The product read such a factor as negative.
    if (multiplier.factor > low_bits(bits_ - 1)) high = make_(iadd, {high, dividend_});
    return make_(isub, {make_.shifted(ishr, high, multiplier.shift - bits_), sign});
  }

  FormulaRewriter& make_;
  Term dividend_;
  unsigned bits_;
  uint64_t bound_;
  uint64_t divisor_;
};

bool has_constant_divisor(const Instruction* division) {
  if (!is_integer_division(division->op) || division->bits == 1) return false;
  for (unsigned i = 0; i < division->components; ++i)
    if (constant_of(division->sources[1].component(i)).value_or(0) == 0) return false;
  return true;
}

}  // namespace

void divide_by_constants(Transform& transform) {
  Shader& shader = transform.shader;
  if (std::ranges::none_of(shader.body, has_constant_divisor)) return;
  const Ranges ranges(transform.program, shader, transform.scratch());
  FormulaRewriter make(shader);
  for (Instruction* instruction : shader.body) {
    Instruction& division = *instruction;
    if (!has_constant_divisor(instruction) ||
        !(is_signed_division(division.op) ? transform.may_apply("div-by-const/signed", division)
                                          : transform.may_apply("div-by-const/unsigned", division))) {
      make.visit(division);
      make.append(division);
      continue;
    }
    // The bounds know only the values from before the pass.
    const Source old_dividend = division.sources[0];
    const Source old_divisor = division.sources[1];
    make.visit(division);
    Instruction& result = make.from_components(division, [&](unsigned i) {
      const uint64_t bound = division.bits == 64 ? UINT64_MAX : ranges.upper_bound(old_dividend.component(i));
      const uint64_t divisor = constant_of(old_divisor.component(i)).value_or(1);
      return ConstantDivider(make, division.sources[0].component(i), bound, divisor).compute(division.op);
    });
    make.replace(division, result);
  }
  make.commit();
}

}  // namespace aco::nir
