// nir-lower-int64: computes with 32 bits where a 64-bit operation needs no more.
//
// Selection has every 64-bit operation but division, with carries and pairs of registers that NIR cannot express. What
// it cannot see is that a value is only an extended dword, or that half of a constant decides half of the result. So
// those cases are split here, and all others stay whole. It needs `nir-scalarize` first, and leaves vectors alone.
#include <optional>

#include "compiler/nir/lower/formula.h"
#include "compiler/nir/lower/lowerings.h"
#include "compiler/support/arithmetic.h"

namespace aco::nir {
namespace {

using enum Op;

/// Whether a 64-bit value is its lower half, extended with zeros or with its sign.
bool is_extended(Source source, bool is_signed) {
  if (const std::optional<uint64_t> constant = constant_of(source))
    return *constant == (is_signed ? static_cast<uint64_t>(sign_extend(*constant, 32)) : *constant & UINT32_MAX);
  const Instruction& value = *origin_of(source);
  if (value.is(u2u64)) return value.sources[0]->bits <= (is_signed ? 16 : 32);
  if (value.is(i2i64)) return is_signed && value.sources[0]->bits <= 32;
  return value.is(b2i64);
}

/// Whether a half is all zeros or all ones.
bool has_plain_half(Source source) {
  const auto is_plain = [](uint64_t half) { return half == 0 || half == UINT32_MAX; };
  const std::optional<uint64_t> constant = constant_of(source);
  return constant ? is_plain(*constant & UINT32_MAX) || is_plain(*constant >> 32) : is_extended(source, false);
}

class Narrowing {
public:
  explicit Narrowing(Transform& transform) : transform_(transform), make_(transform.shader) {}

  void run() {
    for (Instruction* instruction : transform_.shader.body) {
      make_.visit(*instruction);
      const bool is_wide =
          instruction->family() == Family::Alu && instruction->components == 1 && instruction->sources[0]->bits == 64;
      if (const std::optional<Term> result = is_wide ? narrow(*instruction) : std::nullopt)
        make_.replace(*instruction, make_.value(*result));
      else
        make_.append(*instruction);
    }
    make_.commit();
  }

private:
  std::optional<Term> narrow(const Instruction& alu) {
    switch (alu.op) {
    case imul: return multiply(alu);
    case udiv:
    case umod:
    case irem:
    case imod: return divide(alu);
    case ishl:
    case ishr:
    case ushr: return shift(alu);
    case iand:
    case ior:
    case ixor: return combine_bits(alu);
    case ieq:
    case ine:
    case ilt:
    case ige:
    case ult:
    case uge: return compare(alu);
    case i2f16:
    case i2f32:
    case i2f64: return convert(alu, true);
    case u2f16:
    case u2f32:
    case u2f64: return convert(alu, false);
    default: return std::nullopt;
    }
  }

  static bool are_extended(const Instruction& alu, bool is_signed) {
    return is_extended(alu.sources[0], is_signed) && is_extended(alu.sources[1], is_signed);
  }

  Term low(Source source) {
    if (const std::optional<uint64_t> constant = constant_of(source)) return make_.constant(*constant);
    const Source origin = origin_of(source);
    if (origin->is(pack_64_2x32_split)) return origin->sources[0].component(origin.swizzle[0]);
    if (!is_extended(source, false) && !is_extended(source, true)) return make_(unpack_64_2x32_split_x, {source});
    const Source narrow = origin->sources[0].component(origin.swizzle[0]);
    if (origin->is(b2i64)) return make_(b2i32, {narrow});
    return narrow->bits == 32 ? Term(narrow) : make_(origin->is(i2i64) ? i2i32 : u2u32, {narrow});
  }

  Term high(Source source) {
    if (const std::optional<uint64_t> constant = constant_of(source)) return make_.constant(*constant >> 32);
    if (is_extended(source, false)) return make_.constant(0);
    const Source origin = origin_of(source);
    if (origin->is(pack_64_2x32_split)) return origin->sources[1].component(origin.swizzle[0]);
    return make_(unpack_64_2x32_split_y, {source});
  }

  Term on_low_halves(Op op, const Instruction& alu) { return make_(op, {low(alu.sources[0]), low(alu.sources[1])}); }

  std::optional<Term> multiply(const Instruction& alu) {
    const bool is_signed = !are_extended(alu, false);
    if (!are_extended(alu, is_signed) || !transform_.may_apply("lower-int64/product", alu)) return std::nullopt;
    return on_low_halves(is_signed ? imul_2x32_64 : umul_2x32_64, alu);
  }

  /// Not idiv: the least dword over -1 needs 33 bits.
  std::optional<Term> divide(const Instruction& alu) {
    const bool is_signed = is_signed_division(alu.op);
    if (!are_extended(alu, is_signed) || !transform_.may_apply("lower-int64/division", alu)) return std::nullopt;
    return make_(is_signed ? i2i64 : u2u64, {on_low_halves(alu.op, alu)});
  }

  std::optional<Term> shift(const Instruction& alu) {
    const unsigned count = constant_of(alu.sources[1]).value_or(0) % 64;
    if (count < 32 || !transform_.may_apply("lower-int64/shift", alu)) return std::nullopt;
    if (alu.is(ishl)) return make_(pack_64_2x32_split, {0, make_.shifted(ishl, low(alu.sources[0]), count - 32)});
    return make_(alu.is(ishr) ? i2i64 : u2u64, {make_.shifted(alu.op, high(alu.sources[0]), count - 32)});
  }

  std::optional<Term> combine_bits(const Instruction& alu) {
    const Source a = alu.sources[0];
    const Source b = alu.sources[1];
    if ((!has_plain_half(a) && !has_plain_half(b)) || !transform_.may_apply("lower-int64/bits", alu))
      return std::nullopt;
    const Term lower = on_low_halves(alu.op, alu);
    if (alu.is(iand) ? is_extended(a, false) || is_extended(b, false) : are_extended(alu, false))
      return make_(u2u64, {lower});
    return make_(pack_64_2x32_split, {lower, make_(alu.op, {high(a), high(b)})});
  }

  /// Extending the sign keeps both orders. Extending with zeros makes both the unsigned one.
  std::optional<Term> compare(const Instruction& alu) {
    const bool is_signed = are_extended(alu, true);
    if (!are_extended(alu, is_signed) || !transform_.may_apply("lower-int64/comparison", alu)) return std::nullopt;
    const Op unsigned_op = alu.is(ilt) ? ult : alu.is(ige) ? uge : alu.op;
    return on_low_halves(is_signed ? alu.op : unsigned_op, alu);
  }

  std::optional<Term> convert(const Instruction& alu, bool is_signed) {
    if (!is_extended(alu.sources[0], is_signed) || !transform_.may_apply("lower-int64/to-float", alu))
      return std::nullopt;
    return make_(alu.op, {low(alu.sources[0])});
  }

  Transform& transform_;
  FormulaRewriter make_;
};

}  // namespace

void lower_int64(Transform& transform) { Narrowing(transform).run(); }

}  // namespace aco::nir
