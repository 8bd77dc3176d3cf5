// nir-lower-division: computes udiv, umod, idiv, irem and imod, of any size, from the hardware's reciprocal of an f32.
//
// A small dividend is multiplied by a reciprocal that is rounded up, as in Alverson, "Integer Division Using
// Reciprocals". Any other follows Rodeheffer, "Software Integer Division": Newton's method refines an integer
// reciprocal from below, and the quotient is corrected twice.
//
// Errors below are relative, in units of 2^-23. The reciprocal may be off by 1.5 of them and any other operation by 1,
// so every rounding mode will do. A quotient and a remainder start alike, and `nir-cse` keeps one start for both.
#include <algorithm>

#include "compiler/nir/lower/formula.h"
#include "compiler/nir/lower/lowerings.h"
#include "compiler/nir/ranges.h"

namespace aco::nir {
namespace {

using enum Op;

/// A quotient that is not whole lies at least a part in 2^19 below the next integer, which is 16 units.
constexpr uint32_t small_limit = 1 << 19;

class Divider {
public:
  Divider(FormulaRewriter& make, const Instruction& division, unsigned component)
      : make_(make),
        op_(division.op),
        bits_(division.bits),
        dividend_(division.sources[0].component(component)),
        divisor_(division.sources[1].component(component)) {}

  /// The product is raised by 8 units and errs by 3.5, so it reaches a whole quotient but never the next integer.
  /// A divisor that an f32 cannot hold gives 0 anyway.
  Term in_floats() {
    const bool is_signed = is_signed_division(op_);
    const Op to_float = is_signed ? i2f32 : u2f32;
    const Term reciprocal = make_.exactly(frcp, {make_(to_float, {divisor_})});
    const Term raised = make_.exactly(fmul, {reciprocal, 1 + 0x1p-20});
    Term quotient = make_(is_signed ? f2i32 : f2u32, {make_.exactly(fmul, {make_(to_float, {dividend_}), raised})});
    if (bits_ == 1) quotient = make_(ine, {quotient, 0});
    if (bits_ == 8 || bits_ == 16) quotient = make_(bits_ == 8 ? u2u8 : u2u16, {quotient});
    if (wants_quotient()) return quotient;
    return finish_remainder(make_(isub, {dividend_, make_(imul, {quotient, divisor_})}));
  }

  Term in_integers() {
    if (!is_signed_division(op_)) return divide_unsigned(dividend_, divisor_);
    const Term dividend = make_(iabs, {dividend_});
    const Term magnitude = divide_unsigned(dividend, make_(iabs, {divisor_}));
    const Term sign = make_(ishr, {wants_quotient() ? make_(ixor, {dividend_, divisor_}) : dividend_, bits_ - 1});
    return finish_remainder(make_(isub, {make_(ixor, {magnitude, sign}), sign}));
  }

private:
  bool wants_quotient() const { return op_ == udiv || op_ == idiv; }

  /// That of imod has the divisor's sign.
  Term finish_remainder(Term remainder) {
    if (op_ != imod) return remainder;
    const Term is_opposed = make_(ilt, {make_(ixor, {remainder, divisor_}), 0});
    const Term must_move = make_(iand, {is_opposed, make_(ine, {remainder, 0})});
    return make_(bcsel, {must_move, make_(iadd, {remainder, divisor_}), remainder});
  }

  /// Never above 2^bits / divisor, since it is lowered by 8 units and errs by at most 5.5.
  Term estimate_reciprocal(Term divisor) {
    constexpr double lowered = 1 - 0x1p-20;
    if (bits_ == 32)
      return make_(f2u32, {make_.exactly(fmul, {make_.exactly(frcp, {make_(u2f32, {divisor})}), lowered * 0x1p32})});
    const Term high = make_.exactly(fmul, {make_(u2f32, {make_(unpack_64_2x32_split_y, {divisor})}), 0x1p32});
    const Term whole = make_.exactly(fadd, {high, make_(u2f32, {make_(unpack_64_2x32_split_x, {divisor})})});
    return make_(f2u64, {make_.exactly(fmul, {make_.exactly(frcp, {whole}), lowered * 0x1p64})});
  }

  /// Each step doubles the estimate's 19 good bits. Then the reciprocal is short by less than 2, and the quotient by
  /// at most 2.
  Term divide_unsigned(Term dividend, Term divisor) {
    Term reciprocal = estimate_reciprocal(divisor);
    const Term negated = make_(ineg, {divisor});
    for (unsigned step = 0; step < bits_ / 32; ++step)
      reciprocal = make_(iadd, {reciprocal, make_(umul_high, {reciprocal, make_(imul, {reciprocal, negated})})});

    Term quotient = make_(umul_high, {dividend, reciprocal});
    Term remainder = make_(isub, {dividend, make_(imul, {quotient, divisor})});
    for (const bool is_last : {false, true}) {
      if (wants_quotient())
        quotient = make_(iadd, {quotient, make_(bits_ == 32 ? b2i32 : b2i64, {make_(uge, {remainder, divisor})})});
      // A difference that wraps is the greater.
      if (!wants_quotient() || !is_last) remainder = make_(umin, {remainder, make_(isub, {remainder, divisor})});
    }
    return wants_quotient() ? quotient : remainder;
  }

  FormulaRewriter& make_;
  Op op_;
  unsigned bits_;
  Term dividend_;
  Term divisor_;
};

bool has_small_dividend(const Instruction& division, const Ranges& ranges) {
  for (unsigned i = 0; i < division.components; ++i)
    if (ranges.upper_bound(division.sources[0].component(i)) >= small_limit) return false;
  return division.bits == 32;
}

}  // namespace

void lower_division(Transform& transform) {
  Shader& shader = transform.shader;
  if (std::ranges::none_of(shader.body, is_integer_division, &Instruction::op)) return;
  const Ranges ranges(transform.program, shader, transform.scratch());
  FormulaRewriter make(shader);
  for (Instruction* instruction : shader.body) {
    Instruction& division = *instruction;
    const bool is_division = is_integer_division(division.op);
    bool is_small = is_division && has_small_dividend(division, ranges);
    make.visit(division);
    if (!is_division) {
      make.append(division);
      continue;
    }
    is_small = is_small && transform.may_apply("lower-division/small-dividend", division);
    if (division.bits < 32)
      transform.apply("lower-division/narrow", division);
    else if (division.bits == 64)
      transform.apply("lower-division/64-bit", division);
    else if (!is_small)
      transform.apply("lower-division/32-bit", division);
    Instruction& result = make.from_components(division, [&](unsigned component) {
      Divider divider(make, division, component);
      return is_small || division.bits < 32 ? divider.in_floats() : divider.in_integers();
    });
    make.replace(division, result);
  }
  make.commit();
}

}  // namespace aco::nir
