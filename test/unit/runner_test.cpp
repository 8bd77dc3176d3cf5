// What text cannot test, because the real passes work: how the runner treats a pass that fails or breaks the IR.
#include "compiler/pipeline/runner.h"

#include <string>

#include <gtest/gtest.h>

#include "driver/compiler.h"
#include "driver/execute/execution_check.h"
#include "driver/input/source.h"
#include "driver/messages/diagnostic_printer.h"

namespace aco {
namespace {

constexpr Pass hardware_pass(std::string_view name, void (*run)(Program&, PassContext&)) {
  return {name, run, Form::Hardware, Form::Hardware};
}

constexpr Pass idle = hardware_pass("idle", [](Program&, PassContext&) {});
constexpr Pass failing = hardware_pass(
    "failing", [](Program&, PassContext& context) { context.diagnostics.error({1}, "it cannot be done"); });
constexpr Pass breaking = hardware_pass(
    "breaking", [](Program& program, PassContext&) { program.blocks.front().instructions.front()->remove_operand(0); });
constexpr Pass miscompiling = hardware_pass("miscompiling", [](Program& program, PassContext&) {
  program.blocks.front().instructions.front()->operands()[0] = Operand::constant(2);
});
constexpr Pass repairing = hardware_pass("repairing", [](Program& program, PassContext&) {
  program.blocks.front().instructions.front()->operands()[0] = Operand::constant(0x3f800000);
});
constexpr Pass harmless = hardware_pass("harmless", [](Program& program, PassContext&) { program.info.lds_bytes = 4; });

class Recorder final : public PassObserver {
public:
  Recorder(std::string_view name, std::string& events) : name_(name), events_(events) {}

  void before(const Pass& pass, const Program& /*program*/) override {
    events_ += fmt::format("{}<{} ", name_, pass.name);
  }
  void after(const Pass& pass, Program& /*program*/, PassContext& /*context*/) override {
    events_ += fmt::format("{}>{} ", pass.name, name_);
  }

private:
  std::string_view name_;
  std::string& events_;
};

struct Runner : testing::Test {
  bool run(const PassList& passes, const std::vector<PassObserver*>& observers) {
    Options options{&chip_of(Level::Gfx10)};
    options.passes.stop = Point::before_emit();
    Compiler compiler;
    program = compiler.compile(find_shaders({"v[0] = v_mov_b32 1.0\np_unit_test v[0]"}).at(0), options).program;
    PassContext context{diagnostics, compiler.scratch()};
    return run_passes(program.value(), passes, context, observers);
  }

  std::optional<Program> program;
  Diagnostics diagnostics;
  std::string events;
  Recorder outer{"outer", events};
  Recorder inner{"inner", events};
};

TEST_F(Runner, ObserversNest) {
  EXPECT_TRUE(run({&idle}, {&outer, &inner}));
  EXPECT_EQ(events, "outer<idle inner<idle idle>inner idle>outer ");
  EXPECT_EQ(program->last_pass, "idle");
}

TEST_F(Runner, AnErrorEndsTheRun) {
  EXPECT_FALSE(run({&failing, &idle}, {&outer}));
  EXPECT_EQ(events, "outer<failing ");
}

TEST_F(Runner, VerificationNamesThePassThatBrokeTheProgram) {
  VerifyingObserver verifier;
  EXPECT_FALSE(run({&idle, &breaking, &idle}, {&verifier, &inner}));
  EXPECT_EQ(events, "inner<idle idle>inner inner<breaking breaking>inner ");
  EXPECT_TRUE(diagnostics.messages().back().message.starts_with("the program was valid until 'breaking' ran"));
}

TEST_F(Runner, ExecutionNamesThePassThatChangedTheBehaviour) {
  ExecutingObserver executor(false);
  EXPECT_TRUE(run({&idle, &harmless, &miscompiling, &idle}, {&executor}));
  EXPECT_EQ(executor.judge(diagnostics), emulator::Verdict::Different);
  ASSERT_EQ(diagnostics.messages().size(), 3U);
  EXPECT_TRUE(diagnostics.messages()[0].message.starts_with("'miscompiling' changes dword 0 of operand 1"));
  EXPECT_EQ(diagnostics.messages()[1].message, "before it, the program gives 0x3f800000 (1.0)");
  EXPECT_EQ(diagnostics.messages()[2].message, "after it, the program gives 0x00000002");
}

TEST_F(Runner, AFaultThatALaterPassHidesShowsOnlyIfEachPassIsExecuted) {
  ExecutingObserver whole(false);
  ExecutingObserver each(true);
  EXPECT_TRUE(run({&miscompiling, &repairing}, {&whole, &each}));
  EXPECT_EQ(whole.judge(diagnostics), emulator::Verdict::Same);
  EXPECT_EQ(each.judge(diagnostics), emulator::Verdict::Different);
  EXPECT_TRUE(diagnostics.messages().at(0).message.starts_with("'miscompiling' changes"));
}

TEST_F(Runner, ABrokenProgramIsNotExecuted) {
  ExecutingObserver executor(false);
  EXPECT_FALSE(run({&breaking}, {&executor}));
  EXPECT_EQ(diagnostics.messages().back().message, "'breaking' left a program that cannot be executed");
}

TEST_F(Runner, APassDoesNotGetAnotherForm) {
  EXPECT_FALSE(run({find_pass("ssa-elim")}, {&outer}));
  EXPECT_EQ(events, "");
}

TEST(DiagnosticPrinter, TheCaretFindsAnAnchorAsAWholeWord) {
  const Source source{"a", "  x %12, %1\n"};
  DiagnosticPrinter printer(source, false);
  EXPECT_EQ(printer.format({Severity::Error, {1}, "m", "%1"}), "a:1:10: error: m\n  x %12, %1\n         ^\n");
  EXPECT_EQ(printer.format({Severity::Note, {1}, "m", "%3"}), "a:1:3: note: m\n  x %12, %1\n  ^\n");
}

}  // namespace
}  // namespace aco
