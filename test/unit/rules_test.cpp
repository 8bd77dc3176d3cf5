// Proves each row of the optimiser's table: builds programs from its pattern, with random and edge constants, lets only
// that row fire, and executes both versions. Then it spoils the pattern, and sees that the row keeps still.

#include "compiler/opt/peephole/rules.h"

#include <map>
#include <random>

#include <gtest/gtest.h>

#include "compiler/ir/builder.h"
#include "compiler/opt/optimizer.h"
#include "compiler/verify/verify.h"
#include "emulator/compare.h"
#include "printer/ir_printer.h"
#include "test/unit/targets.h"

namespace aco::test {
namespace {

using enum Opcode;
using opt::Rule;
using opt::RuleNode;
using Kind = RuleNode::Kind;

constexpr uint32_t integers[] = {0,  1,  2,    3,      4,        5,        8,         9,          16,         23, 24,
                                 31, 32, 0xff, 0xffff, 0x800000, 0xffffff, 0x1000000, 0x80000000, 0xfffffff0, ~0U};
constexpr uint32_t singles[] = {0, 0x80000000, 0x3f000000, 0x40400000, 0xc0200000, 0x7f800000, 0x7fc00000};
constexpr uint32_t halves[] = {0, 0x8000, 0x3800, 0x4200, 0xc100, 0x7c00, 0x7e00};

/// Refuses the other rows, and the rewrites that could take a pattern apart first.
class OneRule : public RewriteGate {
public:
  explicit OneRule(std::string_view name) : name_(name) {}
  virtual ~OneRule() = default;

  bool allow(std::string_view rule, Location /*location*/) override {
    has_fired |= rule == name_;
    return rule == name_ || rule == "dead-code" || rule == "inline-constant";
  }
  bool has_fired = false;

private:
  std::string_view name_;
};

/// A program that computes a pattern from seeded values.
class Example {
public:
  Example(const Rule& rule, const Target& target, bool is_spoilt, std::mt19937_64& random)
      : program(target), random_(random), builder_(program, program.add_block().instructions), must_spoil_(is_spoilt) {
    program.blocks.front().kind = {BlockKind::Uniform, BlockKind::TopLevel};
    program.info.float_mode.denormals32 = random() % 4 ? Denormals::Flush : Denormals::Keep;
    program.info.float_mode.denormals16_64 = random() % 2 ? Denormals::Flush : Denormals::Keep;
    builder_.emit(p_logical_start);
    const RuleNode* node = rule.pattern;
    Operand result = operation(node);
    if (result.reg_class() == program.lane_mask() && random() % 2)
      result = emit(v_cndmask_b32, rc::v1, {Operand::constant(0), Operand::constant(1), result});
    builder_.emit(p_unit_test, {}, {result});
    builder_.emit(p_logical_end);
    builder_.emit(s_endpgm);
  }

  Program program;

private:
  template <typename T, size_t Count>
  T pick(const T (&choices)[Count]) {
    return choices[random_() % Count];
  }
  Definition fresh(RegClass reg_class, PhysReg reg = {}) { return {program.add_temp(reg_class), reg_class, reg}; }
  Operand emit(Opcode opcode, RegClass reg_class, std::initializer_list<Operand> operands = {}) {
    return Operand(builder_.emit(opcode, {fresh(reg_class)}, operands).definition());
  }
  RegClass class_for(Slot slot, Format format) const {
    const unsigned bytes = bytes_of(slot.type, program.target);
    return is_salu(format) || slot.type == ValueType::LaneMask ? rc::s1.resized(bytes) : RegClass::vgpr_bytes(bytes);
  }

  Operand seeded(Slot slot, RegClass reg_class) {
    if (slot.place == Place::Scc) {
      const Operand value = emit(p_unit_test, rc::s1);
      return Operand(
          builder_.emit(s_bitcmp1_b32, {fresh(rc::s1, reg::scc)}, {value, Operand::constant(0)}).definition());
    }
    if (reg_class == program.lane_mask() && random_() % 2)
      return emit(v_cmp_gt_u32, reg_class, {emit(p_unit_test, rc::v1), emit(p_unit_test, rc::v1)});
    const Operand value = emit(p_unit_test, reg_class);
    if (slot.type != ValueType::I32 || random_() % 3 == 0) return value;
    // Some conditions ask for a narrow range. These widths lie on both sides of each bound.
    constexpr uint32_t shifts[] = {7, 8, 9, 16, 24};
    const Operand shift = Operand::constant(pick(shifts));
    if (reg_class.is_vgpr()) return emit(v_lshrrev_b32, rc::v1, {shift, value});
    return Operand(builder_.emit(s_lshr_b32, {fresh(rc::s1), fresh(rc::s1, reg::scc)}, {value, shift}).definition());
  }

  Operand source(const RuleNode*& node, Slot slot, Format format) {
    const RegClass reg_class = class_for(slot, format);
    const RuleNode& here = *node;
    if (here.kind == Kind::Operation) {
      const Operand inner = operation(node);
      if (!std::exchange(must_spoil_, false)) return inner;
      builder_.emit(p_unit_test, {}, {inner});
      return here.may_be_shared ? seeded(slot, reg_class) : inner;
    }
    ++node;
    const bool is_new_variable = here.kind == Kind::Variable && !variables_.contains(here.index);
    if (is_new_variable) return variables_[here.index] = seeded(slot, reg_class);
    if (std::exchange(must_spoil_, false)) return emit(p_unit_test, reg_class);
    if (here.kind == Kind::Variable) return variables_[here.index];
    if (here.kind == Kind::Exec) return {reg::exec, program.lane_mask()};
    const uint64_t bits = here.kind == Kind::Constant   ? here.bits
                          : slot.type == ValueType::F32 ? pick(singles)
                          : slot.type == ValueType::F16 ? pick(halves)
                                                        : pick(integers);
    return emit(p_parallelcopy, reg_class, {Operand::constant(bits, reg_class.bytes())});
  }

  Operand operation(const RuleNode*& node) {
    Opcode opcode = node++->opcode;
    if (opcode == v_add_u32 && !is_available(opcode, program.target.chip())) opcode = v_add_co_u32;
    const OpcodeInfo& info = info_of(opcode);
    Instruction& instruction =
        Instruction::create(program.arena(), opcode, info.definition_count, info.operand_count, 1);
    for (size_t i = 0; i < info.operand_count; ++i) {
      const RuleNode& written = *node;
      instruction.operand(i) = source(node, info.operands()[i], info.format);
      if (written.neg) instruction.valu().neg |= 1 << i;
      if (written.abs) instruction.valu().abs |= 1 << i;
    }
    for (size_t i = 0; i < info.definition_count; ++i) {
      const Slot slot = info.definitions()[i];
      instruction.definition(i) = fresh(class_for(slot, info.format), slot.place == Place::Scc ? reg::scc : PhysReg());
    }
    constexpr DefinitionFlag float_rules[] = {DefinitionFlag::Precise, DefinitionFlag::PreserveNan,
                                              DefinitionFlag::PreserveInfinity};
    if (random_() % 4 == 0) instruction.definition().set(pick(float_rules));
    return Operand(builder_.append(instruction).definition());
  }

  std::mt19937_64& random_;
  Builder builder_;
  bool must_spoil_;
  std::map<unsigned, Operand> variables_;
};

std::string text_of(const Program& program) {
  std::string text;
  print_program(text, program);
  return text;
}

/// Returns whether the row fired, or nothing if the target does not have the example's instructions.
std::optional<bool> try_rule(const Rule& rule, const Target& target, bool is_spoilt, std::mt19937_64& random) {
  Example example(rule, target, is_spoilt, random);
  Arena scratch;
  Diagnostics diagnostics;
  OneRule gate(rule.name);
  PassContext context{diagnostics, scratch, &gate};
  verify_program(example.program, context);
  if (diagnostics.has_errors()) return std::nullopt;

  Program optimized = example.program.clone();
  optimize(optimized, context);
  if (!gate.has_fired) return false;
  verify_program(optimized, context);
  EXPECT_FALSE(diagnostics.has_errors()) << rule.name << ": " << diagnostics.messages().front().message;
  EXPECT_EQ(emulator::compare_programs(example.program, optimized, {.first_seed = 6 * (random() % 100)}).verdict,
            emulator::Verdict::Same)
      << rule.name << "\n"
      << text_of(example.program) << text_of(optimized);
  return true;
}

TEST(Rules, EveryRowFiresAndKeepsTheResult) {
  constexpr unsigned proofs = 8;
  constexpr unsigned most_tries = 1500;
  const std::vector<Target> targets = all_targets();
  std::mt19937_64 random(1);
  for (const Rule& rule : opt::all_rules()) {
    unsigned fired = 0;
    for (unsigned tries = 0; tries < most_tries && fired < proofs; ++tries)
      fired += try_rule(rule, targets[random() % targets.size()], false, random).value_or(false);
    EXPECT_GT(fired, 0U) << rule.name << " never fires";
  }
}

/// An inner operation gets another reader, or what the pattern asks for becomes an unknown value.
TEST(Rules, NoRowFiresOnASpoiltPattern) {
  std::mt19937_64 random(2);
  for (const Rule& rule : opt::all_rules()) {
    const bool asks_only_for_ranges =
        rule.pattern[1].kind == Kind::Variable && rule.pattern[2].kind == Kind::Variable &&
        rule.pattern[1].index != rule.pattern[2].index && info_of(rule.pattern->opcode).operand_count == 2;
    if (asks_only_for_ranges) continue;  // The wide values of the other test cover that.
    unsigned refusals = 0;
    for (const Target& target : all_targets()) {
      const std::optional<bool> fired = try_rule(rule, target, true, random);
      EXPECT_NE(fired, true) << rule.name;
      refusals += fired == false;
    }
    EXPECT_GT(refusals, 0U) << rule.name;
  }
}

}  // namespace
}  // namespace aco::test
