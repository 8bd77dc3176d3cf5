// Proves NIR's rules by evaluation. Each pattern is built at random sizes, over constants and over inputs of which more
// or less is known. Wherever the rule then applies, the shader must compute what it did before.
#include <cmath>

#include <gtest/gtest.h>

#include "compiler/nir/builder.h"
#include "compiler/nir/evaluate.h"
#include "compiler/nir/rules/apply.h"
#include "compiler/support/arithmetic.h"
#include "compiler/verify/nir.h"

namespace aco::nir {
namespace {

using enum Op;
using Kind = RuleNode::Kind;

/// SplitMix64, which costs nothing to seed.
class Random {
public:
  explicit Random(uint64_t seed) : state_(seed) {}
  uint64_t operator()() {
    uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
    return mixed ^ mixed >> 31;
  }

private:
  uint64_t state_;
};

template <typename T>
T pick(Random& random, std::initializer_list<T> choices) {
  return choices.begin()[random() % choices.size()];
}

uint64_t random_integer(Random& random, unsigned bits) {
  const uint64_t power = uint64_t{1} << random() % bits;
  const uint64_t mask = low_bits(random() % bits);
  const uint64_t small = random() % 34;
  const uint64_t edge = low_bits(bits - 1) + random() % 2;
  return pick<uint64_t>(random, {0, 1, UINT64_MAX, small, small % 8, small & 24, -small, power, mask, ~mask, edge,
                                 0xffff, 0xffff0000, random(), random() & mask}) &
         low_bits(bits);
}

uint64_t random_float(Random& random, unsigned bits) {
  const double ordinary = std::ldexp(static_cast<double>(random() >> 11), -51 - static_cast<int>(random() % 5));
  if (random() % 8 == 0) return random_integer(random, bits);
  const double value =
      pick<double>(random, {0, 1, 0.5, 2, 3, 255, HUGE_VAL, NAN, ordinary, ordinary, ordinary, ordinary});
  return encode_float(random() % 3 == 0 ? -value : value, bits);
}

uint64_t random_value(Random& random, unsigned bits, bool is_float) {
  return is_float && bits >= 16 ? random_float(random, bits) : random_integer(random, bits);
}

bool gives_float(const Instruction& value) { return value.info().result.base == BaseType::Float; }

/// A shader that computes one pattern.
class PatternShader {
public:
  PatternShader(const Pattern& pattern, Shader& shader, Random& random)
      : next_(pattern.nodes.data()), build_(shader), random_(random) {
    for (const RuleNode& node : pattern.nodes)
      has_floats_ |= node.kind == Kind::Float || info_of(node.op).source_slots[0].base == BaseType::Float;
  }

  /// Null if the sizes that were drawn do not go together.
  Instruction* build() {
    const uint8_t fixed = info_of(next_->op).result.bits;
    Instruction* root = node(fixed != Slot::shared && !is_conversion(next_->op) ? fixed : any_size(), has_floats_);
    if (root) build_.emit(unit_test_amd, {*root});
    return root;
  }

private:
  static bool is_conversion(Op op) { return with_result_size(op, 64) != op; }
  unsigned any_size() { return next_->bits ? next_->bits : pick(random_, {1U, 8U, 16U, 32U, 32U, 64U}); }

  Instruction* node(unsigned bits, bool is_float) {
    const RuleNode& node = *next_++;
    if ((node.bits && node.bits != bits) || (node.kind == Kind::Float && bits < 16)) return nullptr;
    if (node.slot != no_slot && slots_[node.slot]) return slots_[node.slot]->bits == bits ? slots_[node.slot] : nullptr;
    Instruction* value = nullptr;
    const double literal = std::bit_cast<double>(node.value);
    switch (node.kind) {
    case Kind::Operation: value = operation(node.op, bits); break;
    case Kind::Variable: value = &operand(bits, is_float && bits >= 16, 2); break;
    case Kind::Integer: value = &build_.constant(node.value, bits); break;
    case Kind::Float: value = &build_.value(literal == 0 && random_() % 2 ? -literal : literal, bits); break;
    default: value = &constant(bits, is_float); break;
    }
    if (node.slot != no_slot) slots_[node.slot] = value;
    return value;
  }

  Instruction* operation(Op op, unsigned bits) {
    const bool is_logic = op == iand || op == ior || op == ixor || op == inot || op == bcsel || op == ieq || op == ine;
    if (is_conversion(op) && bits < 8) return nullptr;
    const OpInfo& info = info_of(op = with_result_size(op, std::max(bits, 8U)));
    if (info.result.bits != Slot::shared && info.result.bits != bits) return nullptr;
    const bool reads_boolean = info.source(0).base == BaseType::Bool && op != bcsel;
    const unsigned shared = info.result.bits == Slot::shared ? bits : reads_boolean ? 1 : any_size();
    std::vector<Source> sources;
    for (size_t i = 0; i < info.source_count; ++i) {
      const Slot slot = info.source(i);
      const unsigned size = slot.bits == Slot::shared ? shared : slot.bits;
      if (size < (slot.base == BaseType::Float ? 16 : is_logic || reads_boolean ? 1 : 8)) return nullptr;
      Instruction* source = node(size, slot.base == BaseType::Float || (op == bcsel && has_floats_));
      if (!source) return nullptr;
      sources.emplace_back(*source);
    }
    return &build_.emit(op, sources, bits, 1);
  }

  /// Conditions often turn on two constants that add up to a size, or to all ones.
  Instruction& constant(unsigned bits, bool is_float) {
    const uint64_t partner = pick<uint64_t>(random_, {8, 16, 32, 64, UINT64_MAX}) - last_constant_;
    last_constant_ = !is_float && random_() % 4 == 0 ? partner : random_value(random_, bits, is_float);
    return build_.constant(last_constant_, bits);
  }

  /// An input, a constant, or an operation that tells something of its result.
  Instruction& operand(unsigned bits, bool is_float, unsigned depth) {
    if (random_() % 6 == 0) return build_.constant(random_value(random_, bits, is_float), bits);
    if (depth == 0 || bits == 1 || random_() % 2 == 0)
      return build_.emit(unit_test_divergent_amd, {}, bits, 1).set(Index::base, is_float);
    const Op op =
        is_float ? pick(random_, {fsat, fabs, fneg, ffloor, ffract, fsqrt, fmin, fmax, fadd, fmul, b2f32, u2f32, bcsel})
                 : pick(random_, {iand, iand, ior, ishl, ushr, ushr, iadd, imul, umin, b2i32, bcsel});
    std::vector<Source> sources;
    const OpInfo& info = info_of(op);
    for (size_t i = 0; i < info.source_count; ++i) {
      const Slot slot = info.source(i);
      const unsigned size = slot.base == BaseType::Bool ? 1 : slot.bits == Slot::shared ? bits : slot.bits;
      const bool is_constant = i == 1 && random_() % 2 == 0;
      sources.emplace_back(is_constant ? build_.constant(random_value(random_, size, is_float), size)
                                       : operand(size, is_float && size > 1, depth - 1));
    }
    return build_.emit(with_result_size(op, bits), sources, bits, 1);
  }

  const RuleNode* next_;
  Builder build_;
  Random& random_;
  bool has_floats_ = false;
  uint64_t last_constant_ = 0;
  std::array<Instruction*, max_slots> slots_ = {};
};

/// One run of a shader.
struct Outcome {
  std::optional<uint64_t> result;
  bool is_float = false;
  /// Of the floats that operations read or gave.
  bool met_special = false;
  double largest = 0;
  double least = HUGE_VAL;

  void meet(double value) {
    met_special |= !std::isfinite(value);
    largest = std::max(largest, std::abs(value));
    if (value != 0) least = std::min(least, std::abs(value));
  }
};

Outcome run_shader(const Shader& shader, FloatMode mode, uint64_t seed) {
  Outcome outcome;
  std::vector<uint64_t> values(shader.id_count());
  for (const Instruction* instruction : shader.body) {
    uint64_t& value = values[instruction->id.index()];
    if (instruction->is(load_const)) {
      value = instruction->data[0];
    } else if (instruction->is(unit_test_divergent_amd)) {
      Random random(seed + instruction->number);
      value = random_value(random, instruction->bits, instruction->get(Index::base) != 0);
    } else if (instruction->is(unit_test_amd)) {
      outcome.result = values[instruction->sources[0]->id.index()];
      outcome.is_float = gives_float(*instruction->sources[0]);
    } else {
      std::vector<uint64_t> sources;
      unsigned bits = instruction->bits;
      for (const Source source : instruction->sources) {
        const Slot slot = instruction->info().source(sources.size());
        if (slot.bits == Slot::shared) bits = source->bits;
        sources.push_back(values[source->id.index()]);
        if (slot.base == BaseType::Float) outcome.meet(decode_float(sources.back(), source->bits));
      }
      const std::optional<uint64_t> result = evaluate(instruction->op, bits, sources, mode);
      if (!result) return {};
      value = *result;
      if (gives_float(*instruction)) outcome.meet(decode_float(value, instruction->bits));
    }
  }
  return outcome;
}

/// Whether two runs agree as far as a rule promises.
bool agree(const Outcome& before, const Outcome& after, const Rule& rule, unsigned bits) {
  if (!before.result || before.result == after.result) return true;
  const bool is_lowering = rule.name.starts_with("lower-");
  const bool rounds = rule.liberties.has(Liberty::Rounding) || (is_lowering && !rule.name.ends_with("-double"));
  if (before.met_special && (rounds || rule.liberties.has(Liberty::Nan))) return true;
  if (!after.result) return false;
  const double least_normal = bits == 16 ? 0x1p-14 : bits == 32 ? 0x1p-126 : 0x1p-1022;
  const double least = std::min(before.least, after.least);
  const double largest = std::max(before.largest, after.largest);
  if (bits == 1) return rounds && least < 0x1p-126;
  if (!before.is_float && !after.is_float && !rule.liberties.has(Liberty::SignedZeros)) return false;
  const double x = decode_float(*before.result, bits);
  const double y = decode_float(*after.result, bits);
  if (std::isnan(x) && std::isnan(y)) return true;
  const double unit = bits == 16 ? 0x1p-10 : bits == 32 ? 0x1p-23 : 0x1p-52;
  // Near the ends of the range, another order of operations may overflow or lose digits.
  const double limit = rounds ? std::sqrt(least_normal) : least_normal;
  if ((rounds || is_lowering) && (least < limit || (std::isfinite(largest) && largest > 1 / limit))) return true;
  if (rounds) return after.met_special || std::abs(x - y) <= 8 * unit * std::max(largest * largest, 1.0);
  if (is_lowering) return x != 0 && std::abs(x - y) <= 2 * unit * std::abs(x);
  return x == y && rule.liberties.has(Liberty::SignedZeros);
}

/// Returns whether the rule applied.
bool check_once(const Pattern& pattern, Random& random) {
  Program program(Target(chip_of(Level::Gfx8), 64));
  program.input = std::make_unique<Module>();
  Shader& shader = module_of(program)->add_shader(SoftwareStage::Compute);
  const Instruction* root = PatternShader(pattern, shader, random).build();
  if (!root) return false;
  const bool flushes = random() % 4 == 0;
  FloatMode& mode = program.info.float_mode;
  mode.denormals32 = mode.denormals16_64 = flushes ? Denormals::Flush : Denormals::Keep;
  if (flushes) shader.set_field("float_controls_execution_mode", "0x7000");

  const std::unique_ptr<Input> copy = program.input->clone();
  const Shader& original = static_cast<Module&>(*copy).shaders[0];
  Diagnostics diagnostics;
  Arena scratch;
  PassContext context{diagnostics, scratch};
  Transform transform(program, shader, context);
  apply_pattern(transform, pattern);
  if (transform.changes() == 0) return false;
  verify_nir(program, context);
  EXPECT_FALSE(diagnostics.has_errors()) << pattern.rule->name;

  for (unsigned i = 0; i < 24; ++i) {
    const uint64_t seed = random();
    const Outcome before = run_shader(original, mode, seed);
    const Outcome after = run_shader(shader, mode, seed);
    if (agree(before, after, *pattern.rule, root->bits)) continue;
    ADD_FAILURE() << pattern.rule->name << " at " << +root->bits << " bits turns " << std::hex << *before.result
                  << " into " << after.result.value_or(0);
    break;
  }
  return true;
}

class NirRules : public testing::TestWithParam<RuleSet> {};

TEST_P(NirRules, KeepResults) {
  constexpr unsigned wanted = 64;
  for (const Pattern& pattern : patterns_of(GetParam())) {
    Random random(1);
    unsigned applied = 0;
    for (unsigned attempt = 0; attempt < 8000 && applied < wanted; ++attempt)
      applied += check_once(pattern, random);
    EXPECT_GT(applied, 0U) << pattern.rule->name << " never applies";
  }
}

INSTANTIATE_TEST_SUITE_P(, NirRules,
                         testing::Values(RuleSet::Algebraic, RuleSet::LateAlgebraic, RuleSet::LowerFlrp,
                                         RuleSet::LowerAlu));

}  // namespace
}  // namespace aco::nir
