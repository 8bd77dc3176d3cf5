// Products and sums stay apart, so that a later pass fuses them where the chip gains by it and the shader allows it.
#include "compiler/spirv/glsl450.h"

#include <array>
#include <numbers>

#include <spirv/unified1/GLSL.std.450.h>

namespace aco::spirv {
namespace {

using namespace std::numbers;
using nir::Op;
using nir::Term;
using Value = nir::Instruction;

struct Counterpart {
  GLSLstd450 number;
  Op op;
};

/// The instructions that are one operation on the same arguments.
constexpr Counterpart counterparts[] = {
    {GLSLstd450Round, Op::fround_even},
    {GLSLstd450RoundEven, Op::fround_even},
    {GLSLstd450Trunc, Op::ftrunc},
    {GLSLstd450FAbs, Op::fabs},
    {GLSLstd450SAbs, Op::iabs},
    {GLSLstd450FSign, Op::fsign},
    {GLSLstd450SSign, Op::isign},
    {GLSLstd450Floor, Op::ffloor},
    {GLSLstd450Ceil, Op::fceil},
    {GLSLstd450Fract, Op::ffract},
    {GLSLstd450Sin, Op::fsin},
    {GLSLstd450Cos, Op::fcos},
    {GLSLstd450Pow, Op::fpow},
    {GLSLstd450Exp2, Op::fexp2},
    {GLSLstd450Log2, Op::flog2},
    {GLSLstd450Sqrt, Op::fsqrt},
    {GLSLstd450InverseSqrt, Op::frsq},
    {GLSLstd450FMin, Op::fmin},
    {GLSLstd450UMin, Op::umin},
    {GLSLstd450SMin, Op::imin},
    {GLSLstd450FMax, Op::fmax},
    {GLSLstd450UMax, Op::umax},
    {GLSLstd450SMax, Op::imax},
    {GLSLstd450FMix, Op::flrp},
    {GLSLstd450Fma, Op::ffma},
    {GLSLstd450PackSnorm2x16, Op::pack_snorm_2x16},
    {GLSLstd450PackUnorm2x16, Op::pack_unorm_2x16},
    {GLSLstd450PackDouble2x32, Op::pack_64_2x32},
    {GLSLstd450UnpackDouble2x32, Op::unpack_64_2x32},
};

// These polynomials start with the constant term, which is exact. The others are minimax fits of the relative error on
// [0, 1], made with Lawson's iteration. Vulkan allows 4096 ulps, or at least 2.4e-4.

/// atan(x) / x in x², within 5e-6.
constexpr double arctangent_terms[] = {1, -0.333088983, 0.196182936, -0.122514554, 0.058769723, -0.0139548869};
/// asin(x) / x in sqrt(1 - x), within 4e-6. Unlike pi / 2 - acos(x), this keeps its precision near 0.
constexpr double arcsine_terms[] = {pi / 2, -1.41381735, 1.5607489, -1.44523781, 1.20374759, -0.669941551, 0.193700062};
/// acos(x) / sqrt(1 - x) in x, within 7e-6.
constexpr double arccosine_terms[] = {pi / 2, -0.214240854, 0.0850860169, -0.0363138408, 0.00889525384};

Term component(Value& vector, unsigned index) { return nir::Source(vector).component(index); }

Op pick_by_size(unsigned bits, Op op16, Op op32, Op op64) { return bits == 16 ? op16 : bits == 32 ? op32 : op64; }

/// Operations are nested only within braces, which fix their order.
class Expander {
public:
  explicit Expander(nir::Builder& builder) : builder_(builder) {}

  Value* expand(unsigned number, std::span<Value* const> arguments) {
    Value& x = *arguments[0];
    Value& y = *arguments[std::min<size_t>(1, arguments.size() - 1)];
    Value& z = *arguments.back();
    if (const auto row = std::ranges::find(counterparts, number, &Counterpart::number); row != std::end(counterparts))
      return &builder_.compute(row->op, std::span<const Term>(std::array<Term, 3>{x, y, z}).first(arguments.size()));
    if (number >= GLSLstd450Asin && number <= GLSLstd450Atan2) {
      // A sequence in half precision would add up more error than Vulkan allows.
      Value& wide_x = to_float(x, 32);
      return &to_float(transcendental(number, wide_x, &y == &x ? wide_x : to_float(y, 32)), x.bits);
    }
    if (number >= GLSLstd450Length && number <= GLSLstd450Refract) return &geometric(number, x, y, z);
    if (Value* packed = packing(number, x)) return packed;
    return common(number, x, y, z);
  }

  /// It starts from the last component, which for a point is 1 and needs no product.
  Value& dot(Value& left, Value& right) {
    const unsigned last = left.components - 1U;
    Value* sum = &op(Op::fmul, {component(left, last), component(right, last)});
    for (unsigned i = last; i-- > 0;)
      sum = &op(Op::fadd, {op(Op::fmul, {component(left, i), component(right, i)}), *sum});
    return *sum;
  }

private:
  Value& op(Op op, std::initializer_list<Term> terms) { return builder_.compute(op, terms); }
  /// An operation whose answer to NaN counts.
  Value& exact(Op operation, std::initializer_list<Term> terms) {
    Value& result = op(operation, terms);
    result.marks.set(nir::Mark::Exact);
    return result;
  }
  Value& multiply_add(Term a, Term b, Term c) { return op(Op::fadd, {op(Op::fmul, {a, b}), c}); }
  Value& logarithm(Value& x, double scale = 1) { return op(Op::fmul, {op(Op::flog2, {x}), scale * ln2}); }
  /// Of 32 bits.
  Value& with_sign_of(Value& sign, Value& magnitude) { return op(Op::bitfield_select, {INT32_MAX, magnitude, sign}); }

  Value& to_float(Value& x, unsigned bits) {
    return x.bits == bits ? x : op(pick_by_size(bits, Op::f2f16, Op::f2f32, Op::f2f64), {x});
  }
  Value& to_integer(Value& x, unsigned bits) {
    return x.bits == bits ? x : op(bits == 8 ? Op::i2i8 : pick_by_size(bits, Op::i2i16, Op::i2i32, Op::i2i64), {x});
  }

  Value& polynomial(std::span<const double> terms, Value& x) {
    Term sum = terms.back();
    for (size_t power = terms.size() - 1; power-- > 0;)
      sum = multiply_add(sum, x, terms[power]);
    return *sum.value;
  }

  /// That of a whole number, infinity among them, is a zero with its sign.
  Value& fraction(Value& x) {
    Value& whole = op(Op::ftrunc, {x});
    Value& difference = op(Op::fsub, {x, whole});
    if (!difference.marks.has(nir::Mark::Exact)) return difference;
    return op(Op::bcsel, {op(Op::feq, {x, whole}), op(Op::iand, {x, uint64_t{1} << (x.bits - 1)}), difference});
  }

  Value* common(unsigned number, Value& x, Value& y, Value& z) {
    switch (number) {
    case GLSLstd450Radians: return &op(Op::fmul, {x, pi / 180});
    case GLSLstd450Degrees: return &op(Op::fmul, {x, 180 / pi});
    case GLSLstd450Tan: return &op(Op::fdiv, {op(Op::fsin, {x}), op(Op::fcos, {x})});
    case GLSLstd450Exp: return &op(Op::fexp2, {op(Op::fmul, {x, log2e})});
    case GLSLstd450Log: return &logarithm(x);
    case GLSLstd450Modf:
    case GLSLstd450ModfStruct: return &fraction(x);
    case GLSLstd450Frexp:
    case GLSLstd450FrexpStruct: return &op(Op::frexp_sig, {x});
    case GLSLstd450Ldexp: {
      Value& exponent = y.bits == 64 ? op(Op::imin, {op(Op::imax, {y, INT16_MIN}), INT16_MAX}) : y;
      return &op(Op::ldexp, {x, to_integer(exponent, 32)});
    }
    case GLSLstd450FClamp: return &op(Op::fmin, {op(Op::fmax, {x, y}), z});
    case GLSLstd450UClamp: return &op(Op::umin, {op(Op::umax, {x, y}), z});
    case GLSLstd450SClamp: return &op(Op::imin, {op(Op::imax, {x, y}), z});
    case GLSLstd450NMin: return &exact(Op::fmin, {x, y});
    case GLSLstd450NMax: return &exact(Op::fmax, {x, y});
    case GLSLstd450NClamp: return &exact(Op::fmin, {exact(Op::fmax, {x, y}), z});
    case GLSLstd450Step: return &op(pick_by_size(x.bits, Op::b2f16, Op::b2f32, Op::b2f64), {op(Op::fge, {y, x})});
    case GLSLstd450SmoothStep: {
      Value& t = op(Op::fsat, {op(Op::fdiv, {op(Op::fsub, {z, x}), op(Op::fsub, {y, x})})});
      return &op(Op::fmul, {op(Op::fmul, {t, t}), multiply_add(t, -2.0, 3.0)});
    }
    case GLSLstd450FindILsb: return &to_integer(op(Op::find_lsb, {x}), x.bits);
    case GLSLstd450FindSMsb: return &to_integer(op(Op::ifind_msb, {x}), x.bits);
    case GLSLstd450FindUMsb: return &to_integer(op(Op::ufind_msb, {x}), x.bits);
    default: return nullptr;
    }
  }

  Value& transcendental(unsigned number, Value& x, Value& y) {
    switch (number) {
    case GLSLstd450Asin: return op(Op::fmul, {x, polynomial(arcsine_terms, root_of_complement(op(Op::fabs, {x})))});
    case GLSLstd450Acos: {
      Value& size = op(Op::fabs, {x});
      Value& angle = op(Op::fmul, {root_of_complement(size), polynomial(arccosine_terms, size)});
      return mirror_if(op(Op::flt, {x, 0.0}), pi, angle);
    }
    case GLSLstd450Atan: {
      Value& size = op(Op::fabs, {x});
      Value& angle = arctangent_below_one(op(Op::fmin, {size, op(Op::frcp, {size})}));
      return with_sign_of(x, mirror_if(op(Op::flt, {1.0, size}), pi / 2, angle));
    }
    case GLSLstd450Atan2: return angle_of_point(y, x);
    case GLSLstd450Sinh: return op(Op::fsub, {half_exponential(x, 1), half_exponential(x, -1)});
    case GLSLstd450Cosh: return op(Op::fadd, {half_exponential(x, 1), half_exponential(x, -1)});
    case GLSLstd450Tanh: {
      // This form gives 1 where the exponential overflows.
      Value& power = op(Op::fexp2, {op(Op::fmul, {x, 2 * log2e})});
      return multiply_add(op(Op::frcp, {op(Op::fadd, {power, 1.0})}), -2.0, 1.0);
    }
    case GLSLstd450Asinh:
      return with_sign_of(x, logarithm(op(Op::fadd, {op(Op::fabs, {x}), op(Op::fsqrt, {multiply_add(x, x, 1.0)})})));
    case GLSLstd450Acosh: return logarithm(op(Op::fadd, {x, op(Op::fsqrt, {multiply_add(x, x, -1.0)})}));
    default: return logarithm(op(Op::fdiv, {op(Op::fadd, {1.0, x}), op(Op::fsub, {1.0, x})}), 0.5);
    }
  }

  Value& root_of_complement(Value& x) { return op(Op::fsqrt, {op(Op::fsub, {1.0, x})}); }
  Value& half_exponential(Value& x, double sign) { return op(Op::fexp2, {multiply_add(x, sign * log2e, -1.0)}); }
  Value& arctangent_below_one(Value& x) {
    return op(Op::fmul, {x, polynomial(arctangent_terms, op(Op::fmul, {x, x}))});
  }
  Value& mirror_if(Value& condition, double whole, Value& angle) {
    return op(Op::bcsel, {condition, op(Op::fsub, {whole, angle}), angle});
  }

  Value& angle_of_point(Value& x, Value& y) {
    Value& width = op(Op::fabs, {x});
    Value& height = op(Op::fabs, {y});
    // The clamp is free, and turns the NaN of the origin into 0.
    Value& slope = op(Op::fsat, {op(Op::fdiv, {op(Op::fmin, {width, height}), op(Op::fmax, {width, height})})});
    Value& in_octant = arctangent_below_one(slope);
    Value& in_quadrant = mirror_if(op(Op::flt, {width, height}), pi / 2, in_octant);
    return with_sign_of(y, mirror_if(op(Op::flt, {x, 0.0}), pi, in_quadrant));
  }

  Value& geometric(unsigned number, Value& x, Value& y, Value& z) {
    switch (number) {
    case GLSLstd450Length: return length(x);
    case GLSLstd450Distance: return length(op(Op::fsub, {x, y}));
    case GLSLstd450Cross:
      return op(Op::fsub, {op(Op::fmul, {rotated(x, 1), rotated(y, 2)}), op(Op::fmul, {rotated(x, 2), rotated(y, 1)})});
    case GLSLstd450Normalize:
      return x.components == 1 ? op(Op::fsign, {x}) : op(Op::fmul, {x, op(Op::frsq, {dot(x, x)})});
    case GLSLstd450FaceForward: return op(Op::bcsel, {op(Op::flt, {dot(z, y), 0.0}), x, op(Op::fneg, {x})});
    case GLSLstd450Reflect: return op(Op::fsub, {x, op(Op::fmul, {y, op(Op::fmul, {dot(y, x), 2.0})})});
    default: return refract(x, y, to_float(z, x.bits));
    }
  }

  Value& length(Value& x) { return x.components == 1 ? op(Op::fabs, {x}) : op(Op::fsqrt, {dot(x, x)}); }

  static Term rotated(Value& vector, unsigned places) {
    Term term = vector;
    for (unsigned position = 0; position < 3; ++position)
      term.swizzle.set(position, (position + places) % 3);
    return term;
  }

  Value& refract(Value& incident, Value& normal, Value& ratio) {
    Value& cosine = dot(normal, incident);
    Value& sine_squared = op(Op::fsub, {1.0, op(Op::fmul, {cosine, cosine})});
    Value& radicand = op(Op::fsub, {1.0, op(Op::fmul, {op(Op::fmul, {ratio, ratio}), sine_squared})});
    Value& depth = multiply_add(ratio, cosine, op(Op::fsqrt, {radicand}));
    Value& ray = op(Op::fsub, {op(Op::fmul, {ratio, incident}), op(Op::fmul, {depth, normal})});
    return op(Op::bcsel, {op(Op::flt, {radicand, 0.0}), 0.0, ray});
  }

  Value* packing(unsigned number, Value& x) {
    switch (number) {
    case GLSLstd450PackSnorm4x8: {
      Value& clamped = op(Op::fmin, {op(Op::fmax, {x, -1.0}), 1.0});
      return &join_bytes(op(Op::iand, {op(Op::f2i32, {op(Op::fround_even, {op(Op::fmul, {clamped, 127.0})})}), 0xff}));
    }
    case GLSLstd450PackUnorm4x8:
      return &join_bytes(op(Op::f2u32, {op(Op::fround_even, {op(Op::fmul, {op(Op::fsat, {x}), 255.0})})}));
    case GLSLstd450PackHalf2x16: return &op(Op::pack_half_2x16_split, {component(x, 0), component(x, 1)});
    case GLSLstd450UnpackSnorm2x16: return &from_snorm(fields(Op::extract_i16, x, 2), INT16_MAX);
    case GLSLstd450UnpackSnorm4x8: return &from_snorm(fields(Op::extract_i8, x, 4), INT8_MAX);
    case GLSLstd450UnpackUnorm2x16: return &from_unorm(fields(Op::extract_u16, x, 2), UINT16_MAX);
    case GLSLstd450UnpackUnorm4x8: return &from_unorm(fields(Op::extract_u8, x, 4), UINT8_MAX);
    case GLSLstd450UnpackHalf2x16: {
      const nir::Source halves[] = {op(Op::unpack_half_2x16_split_x, {x}), op(Op::unpack_half_2x16_split_y, {x})};
      return &builder_.vector(halves);
    }
    default: return nullptr;
    }
  }

  Value& join_bytes(Value& bytes) {
    Term word = component(bytes, 0);
    for (unsigned i = 1; i < 4; ++i)
      word = op(Op::ior, {op(Op::ishl, {component(bytes, i), 8 * i}), word});
    return *word.value;
  }

  Value& fields(Op extract, Value& word, unsigned count) {
    std::array<nir::Source, 4> parts;
    for (unsigned i = 0; i < count; ++i)
      parts[i] = op(extract, {word, i});
    return builder_.vector(std::span(parts).first(count));
  }

  // For each of the four formats, the highest number times its rounded reciprocal rounds to 1.
  Value& from_unorm(Value& x, double highest) { return op(Op::fmul, {op(Op::u2f32, {x}), 1 / highest}); }
  Value& from_snorm(Value& x, double highest) {
    return op(Op::fmax, {op(Op::fmul, {op(Op::i2f32, {x}), 1 / highest}), -1.0});
  }

  nir::Builder& builder_;
};

}  // namespace

nir::Instruction* expand_glsl450(nir::Builder& builder, unsigned number, std::span<nir::Instruction* const> arguments) {
  return Expander(builder).expand(number, arguments);
}

nir::Instruction* expand_glsl450_second_result(nir::Builder& builder, unsigned number, nir::Instruction& argument) {
  if (number == GLSLstd450Modf || number == GLSLstd450ModfStruct) return &builder.compute(Op::ftrunc, {argument});
  if (number == GLSLstd450Frexp || number == GLSLstd450FrexpStruct) return &builder.compute(Op::frexp_exp, {argument});
  return nullptr;
}

nir::Instruction& dot(nir::Builder& builder, nir::Instruction& left, nir::Instruction& right) {
  return Expander(builder).dot(left, right);
}

}  // namespace aco::spirv
