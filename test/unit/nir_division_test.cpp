// Lowers integer division and 64-bit operations, evaluates what comes out, and compares with `nir::evaluate` of the
// operation itself. --gtest_random_seed=N gives other examples.

#include <random>

#include <gtest/gtest.h>

#include "compiler/nir/builder.h"
#include "compiler/nir/evaluate.h"
#include "compiler/nir/lower/lowerings.h"
#include "compiler/nir/opt/optimizations.h"
#include "compiler/support/arithmetic.h"

namespace aco::test {
namespace {

using nir::Op;
using enum nir::Op;

constexpr Op divisions[] = {udiv, umod, idiv, irem, imod};

/// A shader of ALU operations on two inputs, before and after a pass.
class Calculation {
public:
  template <typename Build>
  Calculation(nir::ShaderPass pass, unsigned bits, Build build) {
    nir::Shader& shader = module_.add_shader(SoftwareStage::Compute);
    nir::Builder builder(shader);
    nir::Instruction& a = builder.emit(unit_test_divergent_amd, {}, bits, 1);
    nir::Instruction& b = builder.emit(unit_test_divergent_amd, {}, bits, 1);
    builder.emit(unit_test_amd, {build(builder, a, b)});
    before_ = module_.clone();

    Program program(Target(chip_of(Level::Gfx10), 64));
    Diagnostics diagnostics;
    Arena scratch;
    PassContext context{diagnostics, scratch};
    nir::Transform transform(program, shader, context);
    pass(transform);
    changes = transform.changes();
    values_.resize(shader.id_count());
  }

  /// Each reciprocal is off by `ulps` from the nearest f32.
  testing::AssertionResult agrees(uint64_t a, uint64_t b, int ulps = 0) {
    const std::optional<uint64_t> wanted = run(static_cast<const nir::Module&>(*before_), a, b, 0);
    if (!wanted || run(module_, a, b, ulps) == wanted) return testing::AssertionSuccess();
    return testing::AssertionFailure() << fmt::format("wrong for {:#x} and {:#x}, {} ulps off", a, b, ulps);
  }

  size_t changes = 0;

private:
  std::optional<uint64_t> run(const nir::Module& module, uint64_t a, uint64_t b, int ulps) {
    const std::vector<nir::Instruction*>& body = module.shaders[0].body;
    values_[body[0]->id] = a & low_bits(body[0]->bits);
    values_[body[1]->id] = b & low_bits(body[1]->bits);
    for (const nir::Instruction* step : std::span(body).subspan(2, body.size() - 3)) {
      uint64_t sources[3];
      unsigned bits = step->bits;
      for (size_t i = 0; i < step->sources.size(); ++i) {
        sources[i] = values_[step->sources[i]->id];
        if (step->info().source(i).bits == nir::Slot::shared) bits = step->sources[i]->bits;
      }
      const std::optional<uint64_t> result =
          step->is(load_const) ? step->data[0] : nir::evaluate(step->op, bits, {sources, step->sources.size()});
      if (!result) return std::nullopt;
      values_[step->id] = *result + (step->is(frcp) ? ulps : 0);
    }
    return values_[body.back()->sources[0]->id];
  }

  nir::Module module_;
  std::unique_ptr<Input> before_;
  IdVector<nir::ValueId, uint64_t> values_;
};

class Division : public testing::Test {
protected:
  /// Near a power of two or its negative, or of any length.
  uint64_t draw(unsigned bits) {
    const uint64_t near_power = (uint64_t{1} << random_() % bits) + random_() % 5 - 2;
    const uint64_t any = (random_() & low_bits(bits)) >> random_() % bits;
    const uint64_t choices[] = {near_power, -near_power, any, any, -any, random_()};
    return choices[random_() % std::size(choices)] & low_bits(bits);
  }

  /// Errors show first beside the greatest multiples of the divisor.
  uint64_t draw_dividend(uint64_t divisor, unsigned bits) {
    const uint64_t value = random_() % 2 ? draw(bits) : low_bits(bits - random_() % 2);
    divisor &= low_bits(bits);
    if (divisor == 0 || random_() % 4 == 0) return value;
    const uint64_t magnitude = random_() % 2 ? divisor : -divisor & low_bits(bits);
    const uint64_t beside = value / magnitude * magnitude + random_() % 3 - 1;
    return random_() % 4 == 0 ? -beside : beside;
  }

  std::mt19937_64 random_{static_cast<uint64_t>(GTEST_FLAG_GET(random_seed))};
};

/// A mask that clears bits gives the dividend a known bound.
Calculation divide(Op op, unsigned bits, uint64_t mask, std::optional<uint64_t> divisor = std::nullopt) {
  const auto build = [&](nir::Builder& builder, nir::Instruction& a, nir::Instruction& b) -> nir::Instruction& {
    nir::Instruction& dividend = mask == UINT64_MAX ? a : builder.compute(iand, {a, mask});
    return builder.compute(op, {dividend, divisor ? nir::Term(*divisor) : nir::Term(b)});
  };
  return {divisor ? nir::divide_by_constants : nir::lower_division, bits, build};
}

TEST_F(Division, IsRightForAllBytes) {
  for (const Op op : divisions) {
    Calculation variable = divide(op, 8, UINT64_MAX);
    for (uint64_t b = 1; b < 256; ++b) {
      Calculation constant = divide(op, 8, UINT64_MAX, b);
      ASSERT_EQ(variable.changes + constant.changes, 2U);
      for (uint64_t a = 0; a < 256; ++a) {
        ASSERT_TRUE(variable.agrees(a, b, -1)) << nir::info_of(op).name;
        ASSERT_TRUE(constant.agrees(a, b)) << nir::info_of(op).name << " by " << b;
      }
    }
  }
}

TEST_F(Division, BearsAnInexactReciprocal) {
  const std::pair<unsigned, uint64_t> sizes[] = {
      {16, UINT64_MAX}, {32, UINT64_MAX}, {32, low_bits(19)}, {64, UINT64_MAX}};
  for (const Op op : divisions) {
    for (const auto& [bits, mask] : sizes) {
      Calculation calculation = divide(op, bits, mask);
      ASSERT_EQ(calculation.changes, 1U);
      for (int round = 0; round < 6000; ++round) {
        const uint64_t b = draw(bits);
        const uint64_t a = draw_dividend(b, std::min<unsigned>(bits, std::bit_width(mask)));
        ASSERT_TRUE(calculation.agrees(a, b, round % 3 - 1)) << nir::info_of(op).name << " of " << bits << " bits";
      }
    }
  }
}

TEST_F(Division, ByConstantsIsRight) {
  for (const Op op : divisions) {
    for (const unsigned bits : {16, 32, 64}) {
      for (uint64_t round = 1; round < 400; ++round) {
        const uint64_t b = round < 40 ? round : std::max<uint64_t>(draw(bits), 1);
        const unsigned precision = round % 3 == 0 ? 2 + random_() % (bits - 1) : bits;
        Calculation calculation = divide(op, bits, precision == bits ? UINT64_MAX : low_bits(precision), b);
        ASSERT_EQ(calculation.changes, 1U);
        for (int example = 0; example < 30; ++example) {
          ASSERT_TRUE(calculation.agrees(draw_dividend(b, precision), 0))
              << nir::info_of(op).name << " of " << precision << " in " << bits << " bits, by " << b;
        }
      }
    }
  }
}

TEST_F(Division, NarrowedOperationsKeepTheirValues) {
  constexpr Op operations[] = {imul, udiv, umod, idiv, irem, imod, iand,  ior,   ixor,  ieq,   ine,   ilt,
                               ige,  ult,  uge,  ishl, ishr, ushr, i2f16, i2f32, i2f64, u2f16, u2f32, u2f64};
  const auto feed = [&](nir::Builder& builder, nir::Instruction& input) -> nir::Instruction& {
    constexpr Op cuts[] = {u2u8, u2u16, u2u32, u2u32};
    switch (random_() % 6) {
    case 0: return input;
    case 1: return builder.constant(draw(64), 64);
    case 2: return builder.compute(b2i64, {builder.compute(ilt, {input, 0})});
    default: return builder.compute(random_() % 2 ? u2u64 : i2i64, {builder.compute(cuts[random_() % 4], {input})});
    }
  };
  size_t changes = 0;
  for (size_t round = 0; round < 3000; ++round) {
    const Op op = operations[round % std::size(operations)];
    const auto build = [&](nir::Builder& builder, nir::Instruction& a, nir::Instruction& b) -> nir::Instruction& {
      const nir::OpInfo& info = nir::info_of(op);
      if (info.source_count == 1) return builder.compute(op, {feed(builder, a)});
      if (info.source(1).bits == 32) return builder.compute(op, {feed(builder, a), random_() % 128});
      return builder.compute(op, {feed(builder, a), feed(builder, b)});
    };
    Calculation calculation(nir::lower_int64, 64, build);
    changes += calculation.changes;
    for (int example = 0; example < 20; ++example)
      ASSERT_TRUE(calculation.agrees(draw(example % 2 ? 64 : 32), draw(64))) << nir::info_of(op).name;
  }
  EXPECT_GT(changes, 1000U);
}

}  // namespace
}  // namespace aco::test
