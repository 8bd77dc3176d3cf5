// Selects every ALU operation at every size for every target, executes it on edge and random values, and compares with
// `nir::evaluate`: once as it is selected, and once as machine code. --gtest_random_seed=N gives other examples.

#include <bit>
#include <cmath>
#include <random>
#include <set>

#include <gtest/gtest.h>

#include "compiler/isel/families.h"
#include "compiler/nir/builder.h"
#include "compiler/nir/evaluate.h"
#include "compiler/pipeline/runner.h"
#include "emulator/run.h"
#include "test/unit/targets.h"

namespace aco::test {
namespace {

using emulator::mix;
using nir::BaseType;
using nir::Op;
using enum nir::Op;

/// A driver lowers these.
constexpr Op unselected[] = {idiv,
                             udiv,
                             imod,
                             irem,
                             umod,
                             fdiv,
                             fmod,
                             frem,
                             fpow,
                             flrp,
                             fsin,
                             fcos,
                             ihadd,
                             uhadd,
                             irhadd,
                             urhadd,
                             bitfield_insert,
                             ubitfield_extract,
                             ibitfield_extract};
constexpr Op without_doubles[] = {fexp2, flog2, fsin_amd, fcos_amd, pack_unorm_2x16, pack_snorm_2x16};
constexpr Op with_booleans[] = {mov,  vec2, vec3, bcsel, inot, iand, ior,  ixor, ieq, ine, ineg, iabs,
                                iadd, isub, imul, imin,  imax, umin, umax, ilt,  ige, ult, uge};
constexpr Op approximate[] = {frcp, frsq, fsqrt, fexp2, flog2, ffract};
constexpr Op with_either_zero[] = {fsign, fsat, fmulz, ffmaz, ffract, fsin_amd};

bool is_among(Op op, std::span<const Op> ops) { return std::ranges::count(ops, op) != 0; }

std::vector<unsigned> sizes_of(Op op) {
  const nir::OpInfo& info = nir::info_of(op);
  const nir::Slot slot = info.source(op == bcsel ? 1 : 0);
  if (is_among(op, unselected)) return {};
  if (slot.bits != nir::Slot::shared) return {slot.bits};
  if (slot.base == BaseType::Bool) return {1, 32};
  if (slot.base == BaseType::Float)
    return is_among(op, without_doubles) ? std::vector{16U, 32U} : std::vector{16U, 32U, 64U};
  return is_among(op, with_booleans) ? std::vector{1U, 8U, 16U, 32U, 64U} : std::vector{8U, 16U, 32U, 64U};
}

uint64_t draw_integer(uint64_t hash, unsigned bits) {
  const uint64_t random = mix(hash, 1);
  const uint64_t power = uint64_t{1} << random % bits;
  const uint64_t top = uint64_t{1} << (bits - 1);
  const uint64_t choices[] = {0,         1,       random % 4,   random % 70, UINT64_MAX,
                              top,       top - 1, power,        power - 1,   -power,
                              power + 1, random,  mix(hash, 2), 0x80008000,  random >> random % 64};
  return choices[hash % std::size(choices)] & low_bits(bits);
}

uint64_t draw_float(uint64_t hash, unsigned bits) {
  const uint64_t random = mix(hash, 1);
  const auto of = [&](double value) { return nir::encode_float(value, bits); };
  const double fraction = std::ldexp(static_cast<double>(random >> 11), -53);
  const uint64_t power = of(std::ldexp(1, static_cast<int>(random % 90) - 26));
  const uint64_t choices[] = {0,
                              of(1),
                              of(HUGE_VAL),
                              of(HUGE_VAL) - 1,
                              of(std::nan("")),
                              1 + random % 0x3ff,
                              power,
                              power + 1,
                              power - 1,
                              of(static_cast<double>(random % 16) / 2),
                              of(fraction),
                              of(fraction * 300),
                              of(std::ldexp(fraction, static_cast<int>(random % 66))),
                              of(1 + 0x1p-11) + random % 3 - 1,
                              random};
  return (choices[hash % std::size(choices)] ^ mix(hash, 2) << (bits - 1)) & low_bits(bits);
}

enum class Kind : uint8_t { Uniform, Divergent, Constant };

/// A source of an example, whose values are a hash of where they are.
struct Feed {
  Kind kind;
  BaseType type;
  unsigned bits;
  unsigned components;
  /// Range analysis can see that the other bits are clear.
  uint64_t mask;
  uint64_t seed;
  nir::Swizzle swizzle;

  uint64_t before_mask(unsigned wave, unsigned lane, unsigned component) const {
    const uint64_t hash = mix(seed, kind == Kind::Constant ? 0 : wave, kind == Kind::Divergent ? lane : 0, component);
    if (type == BaseType::Bool) return hash & 1 ? low_bits(bits) : 0;
    return type == BaseType::Float ? draw_float(hash, bits) : draw_integer(hash, bits);
  }
  uint64_t read(unsigned wave, unsigned lane, unsigned position) const {
    return before_mask(wave, lane, swizzle[position]) & mask;
  }
};

struct Example {
  Op op;
  unsigned bits;
  unsigned result_bits;
  std::vector<Feed> feeds;
};

/// What the p_unit_test of a line stands for: a feed, or a component of the result.
struct Place {
  size_t example;
  unsigned index;
};

/// One program with an example of every operation and size. It is also its own inputs, and checks its own results.
class Trial final : public emulator::Inputs, public emulator::Tracer {
public:
  Trial(const Target& target, unsigned round, uint64_t seed) : program(target), round_(round), random_(seed) {
    if (round % 3 == 1) program.info.float_mode.denormals32 = Denormals::Keep;
    if (round % 5 == 4) program.info.float_mode.round16_64 = Rounding::TowardZero;
    auto module = std::make_unique<nir::Module>();
    nir::Shader& shader = module->add_shader(SoftwareStage::Compute);
    shader.set_field("float_controls_execution_mode", "7");  // Zeros keep their signs.
    nir::Builder builder(shader);
    for (size_t number = 0; number < nir::op_count; ++number) {
      const auto op = static_cast<Op>(number);
      if (nir::info_of(op).family != nir::Family::Alu) continue;
      for (const unsigned bits : sizes_of(op))
        add_example(builder, op, bits);
    }
    program.input = std::move(module);
    program.form = Form::Input;
  }

  void run(std::string_view stage) {
    stage_ = stage;
    checked_ = 0;
    const emulator::RunOptions options{.is_exact = true, .step_budget = UINT64_MAX, .tracer = this};
    const emulator::Run run = emulator::run_program(program, *this, options);
    EXPECT_EQ(run.ending, emulator::Ending::Finished) << (run.last ? run.last->name() : "");
    EXPECT_GE(checked_, examples_.size() * waves * lanes / 2);
  }
  std::string describe(uint32_t line) const {
    const Example& example = examples_[places_[line].example];
    std::string text = fmt::format("{} of {} bits on {}, round {}, from", nir::info_of(example.op).name, example.bits,
                                   short_name_of(program.target.chip()), round_);
    for (const Feed& feed : example.feeds)
      text += fmt::format(" {}x{}", "UDC"[static_cast<unsigned>(feed.kind)], feed.components);
    return text;
  }

  Program program;

private:
  static constexpr unsigned waves = 3;
  static constexpr unsigned lanes = 8;

  // ---- Building ----

  void start_line(nir::Builder& builder, unsigned index) {
    builder.set_line(places_.size());
    places_.push_back({examples_.size() - 1, index});
  }

  nir::Source constant(nir::Builder& builder, unsigned bits, unsigned components, const auto& value_of) {
    nir::Instruction& result = builder.emit(load_const, {}, bits, components);
    for (unsigned i = 0; i < components; ++i)
      result.data[i] = value_of(i);
    return result;
  }

  nir::Source build(nir::Builder& builder, const Feed& feed) {
    const unsigned count = feed.components;
    if (feed.kind == Kind::Constant)
      return constant(builder, feed.bits, count, [&](unsigned i) { return feed.before_mask(0, 0, i) & feed.mask; });
    const Op input = feed.kind == Kind::Uniform ? unit_test_uniform_amd : unit_test_divergent_amd;
    nir::Instruction& value = builder.emit(input, {}, feed.bits == 1 ? 32 : feed.bits, count);
    if (feed.bits == 1)
      return builder.alu(ine, {value, constant(builder, 32, count, [](unsigned) { return 0; })}, count);
    if (feed.mask == low_bits(feed.bits)) return value;
    return builder.alu(iand, {value, constant(builder, feed.bits, count, [&](unsigned) { return feed.mask; })}, count);
  }

  /// The first rounds have only uniform and only divergent scalars. Later ones mix all kinds, and have vectors.
  Feed choose_feed(nir::Slot slot, unsigned bits, unsigned count) {
    const auto kind = static_cast<Kind>(round_ < 4 ? round_ % 2 : random_() % 3);
    if (slot.bits != nir::Slot::shared) bits = slot.bits;
    Feed feed{kind, slot.base, bits, count, low_bits(bits), random_(), {}};
    if (round_ < 4) return feed;
    if (bits == 32 && slot.base != BaseType::Float && slot.base != BaseType::Bool && random_() % 3 == 0)
      feed.mask = low_bits(1 + random_() % 25);
    if (random_() % 2) return feed;
    feed.components = std::max<unsigned>(count, 1 + random_() % 4);
    for (unsigned i = 0; i < count; ++i)
      feed.swizzle.set(i, random_() % feed.components);
    return feed;
  }

  void add_example(nir::Builder& builder, Op op, unsigned bits) {
    const nir::OpInfo& info = nir::info_of(op);
    const unsigned free_count = round_ < 4 || random_() % 2 ? 1 : 2 + random_() % 3;
    const unsigned components = info.result.components == nir::Slot::shared ? free_count : info.result.components;
    Example& example =
        examples_.emplace_back(op, bits, info.result.bits == nir::Slot::shared ? bits : info.result.bits);
    std::vector<nir::Source> sources;
    for (unsigned i = 0; i < (info.has(nir::Property::Gathers) ? components : info.source_count); ++i) {
      const nir::Slot slot = info.source(i);
      start_line(builder, i);
      const Feed& feed =
          example.feeds.emplace_back(choose_feed(slot, bits, slot.components ? slot.components : components));
      sources.emplace_back(*build(builder, feed), feed.swizzle);
    }
    const nir::Source result = builder.emit(op, sources, example.result_bits, components);
    for (unsigned i = 0; i < components; ++i) {
      start_line(builder, i);
      builder.emit(unit_test_amd, {builder.alu(example.result_bits == 1 ? b2i32 : mov, {result.component(i)})});
    }
  }

  // ---- Running ----

  emulator::LaunchSize launch_size() const override { return {waves, 1}; }
  void launch(emulator::Wave& wave) override { wave.invocations = low_bits(lanes); }
  /// This stays above a narrow value in an SGPR.
  uint32_t value_at(emulator::Space /*space*/, uint64_t key, emulator::Origin /*origin*/) override {
    return mix(key, 0);
  }
  void notice_use(emulator::Origin /*origin*/, emulator::Shape /*shape*/) override {}
  bool is_learning() const override { return false; }

  void amend(const Instruction& instruction, emulator::Wave& wave) override {
    if (!instruction.is(Opcode::p_unit_test) || instruction.definitions().empty()) return;
    const Place place = places_[instruction.line()];
    const Feed& feed = examples_[place.example].feeds[place.index];
    const unsigned bytes = feed.bits == 1 ? 4 : feed.bits / 8;
    for (unsigned lane = 0; lane < (feed.kind == Kind::Divergent ? lanes : 1); ++lane) {
      for (unsigned offset = 0; offset < bytes * feed.components; offset += std::min(bytes, 4U)) {
        const uint64_t value = feed.before_mask(wave.id, lane, offset / bytes) >> 8 * (offset % bytes);
        wave.write_bytes(instruction.definition(), lane, offset, std::min(bytes, 4U), {static_cast<uint32_t>(value)});
      }
    }
  }

  void after(const Instruction& instruction, const emulator::Wave& wave, emulator::LaneMask /*exec*/) override {
    if (!instruction.is(Opcode::p_unit_test) || instruction.operands().empty()) return;
    const unsigned bits = examples_[places_[instruction.line()].example].result_bits;
    const Operand operand = instruction.operand(0);
    for (unsigned lane = 0; lane < lanes; ++lane) {
      const emulator::Dword low = wave.read_bytes(operand, lane, 0, bits == 1 ? 4 : std::min(bits / 8, 4U));
      const emulator::Dword high = bits == 64 ? wave.read_bytes(operand, lane, 4, 4) : emulator::Dword();
      check(instruction.line(), wave.id, lane, emulator::Qword::of(low, high));
    }
  }

  void check(uint32_t line, unsigned wave, unsigned lane, emulator::Qword found) {
    const auto [number, component] = places_[line];
    const Example& example = examples_[number];
    std::vector<uint64_t> sources;
    for (size_t i = 0; i < example.feeds.size(); ++i) {
      const unsigned fixed = nir::info_of(example.op).source(i).components;
      for (unsigned position = 0; position < std::max(fixed, 1U); ++position)
        sources.push_back(example.feeds[i].read(wave, lane, fixed ? position : component));
    }
    const std::optional<uint64_t> wanted =
        nir::evaluate(example.op, example.bits, sources, program.info.float_mode, component);
    if (!wanted) return;
    ++checked_;
    if ((found.undefined == 0 && is_as_good(example, found.bits, *wanted)) || !failed_.insert(number).second) return;
    std::string values;
    for (const uint64_t source : sources)
      values += fmt::format(" {:#x}", source);
    ADD_FAILURE() << fmt::format("{}, {}:{} gives {:#x} (undefined: {:#x}), not {:#x}", describe(line), stage_, values,
                                 found.bits, found.undefined, *wanted);
  }

  bool is_as_good(const Example& example, uint64_t found, uint64_t wanted) const {
    const Op op = example.op;
    if (found == wanted || nir::info_of(op).result.base != BaseType::Float) return found == wanted;
    // Flushing is allowed by the default mode, but not demanded.
    const auto decode = [&](uint64_t pattern) {
      const double value = nir::decode_float(pattern, example.result_bits);
      const bool flushes = example.result_bits == 32 && program.info.float_mode.denormals32 == Denormals::Flush;
      return flushes && std::abs(value) < 0x1p-126 ? std::copysign(0, value) : value;
    };
    const double x = decode(found);
    const double y = decode(wanted);
    if (std::isnan(x) || std::isnan(y)) return std::isnan(x) && std::isnan(y);
    if (x == y) return std::signbit(x) == std::signbit(y) || is_among(op, with_either_zero);
    if (op == fsin_amd || op == fcos_amd) return std::abs(x - y) < (example.bits == 16 ? 0x1p-7 : 0x1p-20);
    return is_among(op, approximate) && (found == wanted + 1 || found == wanted - 1);
  }

  unsigned round_;
  std::mt19937_64 random_;
  std::vector<Example> examples_;
  std::vector<Place> places_{Place{}};
  std::string_view stage_;
  size_t checked_ = 0;
  std::set<size_t> failed_;
};

bool compile(Trial& trial, Point start, Point stop) {
  Diagnostics diagnostics;
  Arena scratch;
  PassContext context{diagnostics, scratch};
  std::vector<const Pass*> passes;
  for (const Pass& pass : start.passes_until(stop))
    passes.push_back(&pass);
  if (run_passes(trial.program, passes, context)) verify_program(trial.program, context);
  for (const Diagnostic& diagnostic : diagnostics.messages())
    ADD_FAILURE() << trial.describe(diagnostic.location.line) << ": " << diagnostic.message;
  return !diagnostics.has_errors();
}

TEST(Alu, ComputesWhatNirMeans) {
  constexpr unsigned rounds = 8;
  uint64_t seed = GTEST_FLAG_GET(random_seed);
  for (const Target& target : all_targets()) {
    for (unsigned round = 0; round < rounds; ++round) {
      seed = mix(seed, round);
      Trial trial(target, round, seed);
      ASSERT_TRUE(compile(trial, Point::before_set_up(), Point::after_isel()));
      trial.run("selected");
      ASSERT_TRUE(compile(trial, Point::after_isel(), Point::before_emit()));
      trial.run("compiled");
    }
  }
}

/// Those that are never selected have no emulator to agree with.
TEST(Alu, EvaluatesWhatDriversLower) {
  const auto evaluate = [](Op op, unsigned bits, std::initializer_list<uint64_t> sources) {
    return nir::evaluate(op, bits, sources);
  };
  EXPECT_EQ(evaluate(idiv, 8, {0xf9, 2}), 0xfd);
  EXPECT_EQ(evaluate(irem, 8, {0xf9, 2}), 0xff);
  EXPECT_EQ(evaluate(imod, 8, {0xf9, 2}), 1);
  EXPECT_EQ(evaluate(udiv, 8, {0xf9, 2}), 0x7c);
  EXPECT_EQ(evaluate(umod, 8, {0xf9, 10}), 9);
  EXPECT_EQ(evaluate(udiv, 32, {1, 0}), std::nullopt);
  EXPECT_EQ(evaluate(idiv, 64, {uint64_t{1} << 63, UINT64_MAX}), uint64_t{1} << 63);
  EXPECT_EQ(evaluate(uhadd, 64, {UINT64_MAX, UINT64_MAX - 1}), UINT64_MAX - 1);
  EXPECT_EQ(evaluate(urhadd, 8, {0xff, 0}), 0x80);
  EXPECT_EQ(evaluate(ihadd, 8, {0xff, 0}), 0xff);
  EXPECT_EQ(evaluate(irhadd, 8, {0xff, 0}), 0);
  EXPECT_EQ(evaluate(bitfield_insert, 32, {0x12345678, 0xabc, 4, 8}), 0x12345bc8);
  EXPECT_EQ(evaluate(ubitfield_extract, 32, {0x87654321, 0, 32}), 0x87654321);
  EXPECT_EQ(evaluate(ibitfield_extract, 32, {0x87654321, 28, 4}), 0xfffffff8);
  EXPECT_EQ(evaluate(ibitfield_extract, 32, {0x87654321, 28, 5}), std::nullopt);
  // As f16: -5.5 is 0xc580, 2 is 0x4000, 3 is 0x4200 and 0.5 is 0x3800.
  EXPECT_EQ(evaluate(fdiv, 16, {0xc580, 0x4000}), 0xc180);
  EXPECT_EQ(evaluate(fmod, 16, {0xc580, 0x4000}), 0x3800);
  EXPECT_EQ(evaluate(frem, 16, {0xc580, 0x4000}), 0xbe00);
  EXPECT_EQ(evaluate(fpow, 16, {0x4000, 0x4200}), 0x4800);
  EXPECT_EQ(evaluate(flrp, 16, {0x4000, 0x4200, 0x3800}), 0x4100);
  EXPECT_EQ(evaluate(fsin, 16, {0x3c00}), 0x3abb);
  EXPECT_EQ(evaluate(fcos, 16, {0x3c00}), 0x3853);
}

TEST(Alu, KnowsPackedMath) {
  const Target gfx8(chip_of(Level::Gfx8), 64);
  const Target gfx9(chip_of(Level::Gfx9), 64);
  EXPECT_TRUE(isel::has_packed_form(ffma, gfx9));
  EXPECT_TRUE(isel::has_packed_form(uadd_sat, gfx9));
  EXPECT_FALSE(isel::has_packed_form(frcp, gfx9));
  EXPECT_FALSE(isel::has_packed_form(load_const, gfx9));
  EXPECT_FALSE(isel::has_packed_form(ffma, gfx8));
}

}  // namespace
}  // namespace aco::test
