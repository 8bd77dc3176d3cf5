// Random NIR is interpreted lane by lane, which checks the bounds of values, and what the optimiser, set-up and
// selection make of control flow and phis. ACO_NIR_SEEDS says how many shaders to try.
#include <cstdlib>
#include <set>
#include <string>

#include <gtest/gtest.h>

#include "compiler/nir/ranges.h"
#include "compiler/pipeline/runner.h"
#include "compiler/verify/nir.h"
#include "emulator/run.h"
#include "printer/nir_printer.h"
#include "test/unit/random_nir.h"
#include "test/unit/targets.h"

namespace aco::test {
namespace {

uint64_t seed_count() {
  const char* stated = std::getenv("ACO_NIR_SEEDS");
  return stated ? std::strtoull(stated, nullptr, 10) : 200;
}

std::array<uint32_t, random_nir_arguments> arguments_of(uint64_t seed, unsigned lane) {
  const auto hash = [&](unsigned a, unsigned b) { return static_cast<uint32_t>(emulator::mix(seed, a, b)); };
  // With few kinds of lanes, it happens that all of them take one arm.
  return {hash(0, 0), hash(1, 0), hash(2, lane), hash(3, lane % 3)};
}

class Arguments final : public emulator::Inputs {
public:
  Arguments(uint64_t seed, unsigned lanes) : seed_(seed), lanes_(lanes) {}

  emulator::LaunchSize launch_size() const override { return {}; }
  void launch(emulator::Wave& wave) override {
    wave.invocations = low_bits(lanes_);
    wave.set_exec(wave.invocations);
    for (unsigned i = 0; i < 2; ++i) {
      wave.sgpr(i) = {arguments_of(seed_, 0)[i]};
      for (unsigned lane = 0; lane < lanes_ && i < wave.vgpr_count(); ++lane)
        wave.vgpr(i)[lane] = {arguments_of(seed_, lane)[2 + i]};
    }
  }
  uint32_t value_at(emulator::Space /*space*/, uint64_t /*key*/, emulator::Origin /*origin*/) override { return 0; }
  void notice_use(emulator::Origin /*origin*/, emulator::Shape /*shape*/) override {}
  bool is_learning() const override { return false; }

private:
  uint64_t seed_;
  unsigned lanes_;
};

const nir::Shader& shader_of(const Program& program) { return nir::module_of(program)->shaders[0]; }

std::string text_of(const Program& program) {
  std::string text;
  print_nir(text, program);
  return text;
}

/// The first way in which a lane's outputs differ from the interpreter's, or nothing.
std::string compare_lane(const std::vector<Evaluation>& trace, const emulator::Outputs::Map& outputs, unsigned lane) {
  const auto find = [&](uint64_t ordinal, unsigned dword) {
    return outputs.find({emulator::OutputKind::Test, static_cast<uint8_t>(lane), 0,  //
                         emulator::test_place(ordinal, 0, dword)});
  };
  uint64_t ordinal = 0;
  for (const auto& [instruction, value] : trace) {
    if (!instruction->is(nir::Op::unit_test_amd)) continue;
    const unsigned dwords_each = instruction->sources[0]->bits / 32;
    for (unsigned dword = 0; dword < instruction->sources[0]->bytes() / 4; ++dword) {
      const std::optional<uint64_t> component = value[dword / dwords_each];
      if (!component) continue;
      const auto wanted = static_cast<uint32_t>(*component >> 32 * (dword % dwords_each));
      const auto* output = find(ordinal, dword);
      const emulator::Dword got = output == outputs.end() ? emulator::Dword::poison() : output->second.value;
      if (got.bits != wanted || got.undefined != 0)
        return fmt::format("lane {} shows dword {} of %{} as {:#x} (undefined: {:#x}), not {:#x}", lane, dword,
                           instruction->sources[0]->number, got.bits, got.undefined, wanted);
    }
    ++ordinal;
  }
  return find(ordinal, 0) == outputs.end() ? "" : fmt::format("lane {} shows too much", lane);
}

std::string compare(const Program& source, const Program& compiled, uint64_t seed) {
  const unsigned lanes = compiled.info.workgroup[0];
  Arguments inputs(seed, lanes);
  const emulator::Run run = emulator::run_program(compiled, inputs, {.is_exact = true});
  if (run.ending != emulator::Ending::Finished) return "it does not finish";
  std::string difference;
  for (unsigned lane = 0; lane < lanes && difference.empty(); ++lane)
    difference = compare_lane(interpret_lane(shader_of(source), arguments_of(seed, lane)), run.outputs.all(), lane);
  return difference;
}

/// Compiles a copy, and executes it after selection and at the end.
std::string find_fault(const Program& source, uint64_t seed, Point start) {
  Program program = source.clone();
  if (seed % 4 != 0) program.info.workgroup[0] = static_cast<uint16_t>(2 + seed % 7);
  Diagnostics diagnostics;
  Arena scratch;
  PassContext context = {diagnostics, scratch};
  VerifyingObserver verifier;
  PassObserver* const observers[] = {&verifier};
  verify_nir(program, context);
  for (const Point stop : {Point::after_isel(), Point::before_emit()}) {
    std::vector<const Pass*> passes;
    for (const Pass& pass : std::exchange(start, stop).passes_until(stop))
      passes.push_back(&pass);
    if (diagnostics.has_errors() || !run_passes(program, passes, context, observers))
      return diagnostics.messages().front().message + ", " + diagnostics.messages().back().message;
    if (const std::string difference = compare(source, program, seed); !difference.empty())
      return stop.describe() + ", " + difference;
  }
  return "";
}

/// What a lane shows, and where it is demoted.
std::vector<NirValue> behaviour_of(const Program& program, uint64_t seed, unsigned lane,
                                   std::optional<uint64_t> undefined) {
  std::vector<NirValue> events;
  for (const auto& [instruction, value] :
       interpret_lane(shader_of(program), arguments_of(seed + lane, lane), undefined)) {
    const bool is_demote = instruction->is(nir::Op::demote) || instruction->is(nir::Op::demote_if);
    if (instruction->is(nir::Op::unit_test_amd) || (is_demote && value[0] != 0U)) events.push_back(value);
  }
  return events;
}

/// Whether `after` does all that `before` defines, whatever its own undefined values hold.
bool behaves_alike(const Program& before, const Program& after, uint64_t seed) {
  const auto refines = [](const NirValue& wanted, const NirValue& got) {
    return std::ranges::equal(wanted, got, [](const auto& a, const auto& b) { return !a || a == b; });
  };
  for (unsigned lane = 0; lane < 6; ++lane)
    if (!std::ranges::equal(behaviour_of(before, seed, lane, {}),
                            behaviour_of(after, seed, lane, emulator::mix(seed, lane)), refines))
      return false;
  return true;
}

/// Notes the rules that it allows. With a seed, it refuses one rewrite in four.
class RuleLog final : public RewriteGate {
public:
  bool allow(std::string_view rule, Location /*location*/) override {
    if (seed && emulator::mix(*seed, ++asked_) % 4 == 0) return false;
    rules.emplace(rule);
    return true;
  }

  std::optional<uint64_t> seed;
  std::set<std::string> rules;

private:
  unsigned asked_ = 0;
};

/// Runs and verifies one pass. Returns the first error, if any.
std::string run_pass(Program& program, std::string_view name, RuleLog& log) {
  Diagnostics diagnostics;
  Arena scratch;
  PassContext context = {diagnostics, scratch, &log};
  find_pass(name)->run(program, context);
  verify_nir(program, context);
  return diagnostics.has_errors() ? diagnostics.messages().front().message : "";
}

TEST(RandomNir, OptimisationsKeepBehaviourInAnyOrder) {
  constexpr std::string_view passes[] = {"nir-copy-prop",    "nir-trivial-phis", "nir-dce",
                                         "nir-dead-flow",    "nir-dead-flow",    "nir-cse",
                                         "nir-if-to-select", "nir-undef",        "nir-unroll"};
  RuleLog log;
  for (uint64_t seed = 0; seed < seed_count(); ++seed) {
    const Program source = make_random_nir(all_targets().front(), seed, true);
    Program program = source.clone();
    log.seed = seed % 3 == 0 ? std::optional(seed) : std::nullopt;
    for (unsigned step = 0; step < 12; ++step) {
      const std::string_view pass = passes[emulator::mix(seed, step) % std::size(passes)];
      const Program before = program.clone();
      std::string fault = run_pass(program, pass, log);
      if (fault.empty() && !behaves_alike(source, program, seed)) fault = "it behaves differently";
      ASSERT_EQ(fault, "") << "seed " << seed << ", " << pass << " on\n"
                           << text_of(before) << "gives\n"
                           << text_of(program);
    }
  }
  for (const char* rule : {"cse/load", "dead-flow/continue", "dead-flow/fuse-ifs", "dead-flow/loop-runs-once",
                           "dead-flow/unnest", "if-to-select/flatten", "unroll/known-count"})
    EXPECT_TRUE(log.rules.contains(rule)) << rule;
}

TEST(RandomNir, OptimiserReachesFixedPoint) {
  for (uint64_t seed = 0; seed < seed_count(); ++seed) {
    const Program source = make_random_nir(all_targets().front(), seed, true);
    Program program = source.clone();
    RuleLog first;
    RuleLog second;
    ASSERT_EQ(run_pass(program, "nir-optimize", first), "") << "seed " << seed << "\n" << text_of(source);
    ASSERT_TRUE(behaves_alike(source, program, seed)) << "seed " << seed << "\n" << text_of(source) << text_of(program);
    run_pass(program, "nir-optimize", second);
    ASSERT_EQ(second.rules, std::set<std::string>()) << "seed " << seed << "\n" << text_of(program);
  }
}

TEST(RandomNir, BoundsHold) {
  const Target target = all_targets().front();
  size_t useful = 0;
  for (uint64_t seed = 0; seed < seed_count(); ++seed) {
    const Program program = make_random_nir(target, seed);
    Arena scratch;
    const nir::Ranges ranges(program, shader_of(program), scratch);
    for (unsigned lane = 0; lane < 8; ++lane) {
      for (const auto& [instruction, value] : interpret_lane(shader_of(program), arguments_of(seed + lane, lane))) {
        for (unsigned i = 0; i < instruction->components; ++i) {
          const uint32_t bound =
              ranges.upper_bound(nir::Source(const_cast<nir::Instruction&>(*instruction)).component(i));
          ASSERT_LE(value[i].value_or(0) & UINT32_MAX, bound) << "%" << instruction->number << " in\n"
                                                              << text_of(program);
          useful += instruction->is(nir::Op::phi) && instruction->bits == 32 && bound < 16;
        }
      }
    }
  }
  EXPECT_GT(useful, seed_count());
}

TEST(RandomNir, CompiledCodeAgreesWithInterpreter) {
  const std::vector<Target> targets = all_targets();
  for (uint64_t seed = 0; seed < seed_count(); ++seed) {
    const Program program = make_random_nir(targets[emulator::mix(seed, 0) % targets.size()], seed);
    // Without the optional passes, selection also meets vector phis and unreachable code.
    for (const Point start : {Point::first(), Point::before_set_up(), Point::before_isel()})
      EXPECT_EQ(find_fault(program, seed, start), "") << "seed " << seed << ", from " << start.describe() << "\n"
                                                      << text_of(program);
  }
}

}  // namespace
}  // namespace aco::test
