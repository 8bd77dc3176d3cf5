// Lowers random copies and bit fields for each generation, and runs them in the emulator before and after. Every byte
// must be what they mean.

#include <algorithm>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "compiler/hw/lower/lower.h"
#include "compiler/ir/builder.h"
#include "compiler/ir/names.h"
#include "compiler/verify/verify.h"
#include "printer/ir_printer.h"
#include "test/unit/wave_state.h"

namespace aco::test {
namespace {

constexpr unsigned cases_per_target = 600;
/// Copies keep to a few registers, so that they often overlap.
constexpr unsigned window = 6;

/// How many scalar registers are live after the instruction.
enum class Pressure : uint8_t { None, Some, All };

class Case {
public:
  Case(const Target& target, std::mt19937_64& random)
      : program_(target),
        random_(random),
        first_vgpr_(PhysReg::vgpr(one_in(4) ? 125 : 0)),  // 16-bit operands change their encoding at v128.
        pressure_(static_cast<Pressure>(below(3))),
        before_(target, first_vgpr_.number() + window + 1, random),
        expected_(before_) {
    if (one_in(4)) program_.info.float_mode.denormals16_64 = Denormals::Flush;
    // Only zero tells a copy to scc from a constant.
    for (unsigned i = 0; i < window; ++i)
      if (one_in(4)) before_.write({PhysReg::sgpr(i), 4}, 0);
    expected_ = before_;
  }

  void parallel_copy() {
    if (!one_in(4)) choose_vector_results(one_in(2));
    if (results_.empty() || one_in(2)) choose_scalar_results();
    for (const Definition& result : results_)
      operands_.push_back(random_source(result));
    if (!one_in(3)) permute_sources();
    for (size_t i = 0; i < results_.size(); ++i)
      expect_copy(results_[i], operands_[i]);
    check(Opcode::p_parallelcopy);
  }

  void create_vector() {
    unsigned total = 0;
    for (unsigned count = 1 + below(4); count > 0; --count) {
      const unsigned bytes = one_in(3) ? 4 : 1 + below(2);
      const Definition part{first_vgpr_.plus_bytes(static_cast<int>(total)), RegClass::vgpr_bytes(bytes)};
      operands_.push_back(random_source(part));
      expect_copy(part, operands_.back());
      total += bytes;
    }
    results_ = {{first_vgpr_, RegClass::vgpr_bytes(total)}};
    check(Opcode::p_create_vector);
  }

  void bit_field(bool is_extract) {
    const bool is_scalar = one_in(4);
    const unsigned field_bytes = 1 + below(2);
    const Operand source = is_scalar || one_in(4) ? scalar_operand(1) : Operand(vector_part(field_bytes << below(2)));
    results_ = {is_scalar ? Definition(PhysReg::sgpr(below(2)), rc::s1) : vector_part(one_in(2) ? 2 : 4)};
    const Definition result = results_[0];
    const unsigned index = below((is_extract ? source.bytes() : result.bytes()) / field_bytes);
    const unsigned bits = 8 * field_bytes;
    const bool is_signed = is_extract && one_in(2);
    operands_ = {source, Operand::constant(index), Operand::constant(bits)};
    if (is_extract) operands_.push_back(Operand::constant(is_signed));
    if (is_scalar) results_.emplace_back(reg::scc, rc::s1);
    is_scc_clobbered_ = is_scalar;

    for (unsigned lane = 0; lane < lanes(); ++lane) {
      const uint64_t whole = before_.read(source.range(), lane);
      const uint64_t field = whole >> (is_extract ? index * bits : 0) & low_bits(bits);
      const uint64_t value = !is_extract ? field << index * bits : is_signed ? sign_extend(field, bits) : field;
      if (is_scalar || before_.is_active(lane)) expected_.write(result.range(), value, lane);
    }
    check(is_extract ? Opcode::p_extract : Opcode::p_insert);
  }

private:
  unsigned lanes() const { return program_.target.wave_size(); }
  unsigned below(size_t limit) { return static_cast<unsigned>(random_() % limit); }
  bool one_in(unsigned count) { return below(count) == 0; }

  // ---- Choosing ----

  Definition vector_part(unsigned bytes) {
    return {first_vgpr_.plus_bytes(static_cast<int>(below(8 / bytes) * bytes)), RegClass::vgpr_bytes(bytes)};
  }

  void choose_vector_results(bool has_parts) {
    const bool has_linear = one_in(4);
    for (unsigned offset = 0; offset < 4 * window;) {
      const bool is_whole = offset % 4 == 0 && (!has_parts || one_in(3));
      const unsigned wanted = is_whole    ? 4 * (1 + below(5) / 3 + below(8) / 7)
                              : one_in(8) ? 3 * (1 + below(2))
                                          : 1 + below(2);
      const unsigned bytes = std::min(wanted, 4 * window - offset);
      RegClass reg_class = is_whole ? RegClass::vgpr(bytes / 4) : RegClass::subdword(bytes);
      if (is_whole && has_linear && one_in(2)) reg_class = RegClass::linear_vgpr(bytes / 4);
      if (!one_in(5)) results_.emplace_back(first_vgpr_.plus_bytes(static_cast<int>(offset)), reg_class);
      offset += bytes;
    }
  }

  void choose_scalar_results() {
    for (unsigned index = 0; index < window;) {
      const unsigned dwords = index % 2 == 0 && one_in(2) ? 2 : 1;
      if (!one_in(5)) results_.emplace_back(PhysReg::sgpr(index), RegClass::sgpr(dwords));
      index += dwords;
    }
    if (one_in(3)) results_.emplace_back(reg::scc, rc::s1);
    if (one_in(8)) results_.emplace_back(reg::m0, rc::s1);
    if (one_in(8)) results_.emplace_back(reg::vcc, program_.lane_mask());
    if (one_in(6)) results_.emplace_back(reg::exec, program_.lane_mask());
  }

  Operand scalar_operand(unsigned dwords) {
    return {PhysReg::sgpr(below(window / dwords) * dwords), RegClass::sgpr(dwords)};
  }

  /// Values near those that have short forms.
  Operand random_constant(unsigned bytes) {
    const unsigned bits = 8 * bytes;
    const uint64_t small = below(90) - uint64_t{20};
    const uint64_t choices[] = {0,
                                small,
                                random_(),
                                random_() >> below(64),
                                small << below(bits),
                                small << 16 | below(64),
                                low_bits(below(bits)) << below(bits),
                                ~inline_constant_bits(constant_code::first_float + below(9), bytes),
                                inline_constant_bits(constant_code::first_float + below(9), bytes),
                                (random_() & 0x55555555) * 3};
    return Operand::constant(program_.target, choices[below(std::size(choices))], bytes);
  }

  Operand random_source(Definition result) {
    const unsigned bytes = result.bytes();
    if (std::has_single_bit(bytes) && one_in(4)) return random_constant(bytes);
    if (result.is_sgpr() || (bytes <= 8 && one_in(5))) {
      if (bytes == 4 && one_in(6)) return {reg::scc, rc::s1};
      if (bytes == program_.lane_mask().bytes() && one_in(6)) return {reg::exec, program_.lane_mask()};
      if (bytes % 4 == 0) return scalar_operand(bytes / 4);
      return {PhysReg::sgpr(0).plus_bytes(static_cast<int>(below(12))), result.reg_class()};  // As in a split.
    }
    const unsigned step = result.reg_class().is_subdword() ? 1 : 4;
    return {first_vgpr_.plus_bytes(static_cast<int>(below((4 * window - bytes) / step + 1) * step)),
            result.reg_class()};
  }

  /// Results of one class trade values, which makes cycles.
  void permute_sources() {
    const auto kind = [](Definition result) {
      return std::pair(result.is_vgpr(), result.reg_class().is_subdword() * 64 + result.bytes());
    };
    std::vector<Definition> sources = results_;
    std::ranges::shuffle(sources, random_);
    for (size_t i = 0; i < results_.size(); ++i) {
      const auto source = std::ranges::find(sources, kind(results_[i]), kind);
      if (!one_in(8)) operands_[i] = Operand(*source);
      sources.erase(source);
    }
  }

  // ---- Checking ----

  void expect_copy(Definition result, Operand source) {
    for (unsigned lane = 0; lane < lanes(); ++lane) {
      if (!result.reg_class().is_linear() && !before_.is_active(lane)) continue;
      for (int i = 0; i < static_cast<int>(result.bytes()); ++i) {
        const uint64_t byte =
            source.is_constant() ? source.bits64() >> 8 * i : before_.read({source.reg().plus_bytes(i), 1}, lane);
        expected_.write({result.reg().plus_bytes(i), 1}, byte, lane);
      }
      if (result.reg() == reg::scc) expected_.write({reg::scc, 4}, expected_.read({reg::scc, 4}) != 0);
    }
  }

  std::vector<PhysReg> choose_live_registers() {
    std::vector<PhysReg> live;
    const auto perhaps = [&](PhysReg reg) {
      if (pressure_ == Pressure::All || (pressure_ == Pressure::Some && !one_in(4))) live.push_back(reg);
    };
    const unsigned sgprs = pressure_ == Pressure::All ? program_.target.chip().addressable_sgprs : window + 2;
    for (unsigned i = 0; i < sgprs; ++i)
      perhaps(PhysReg::sgpr(i));
    for (PhysReg reg : {reg::vcc, reg::vcc_hi, reg::m0})
      perhaps(reg);
    if (!is_scc_clobbered_ && !one_in(3)) live.push_back(reg::scc);
    for (int i = 0; i < static_cast<int>(window); ++i)
      live.push_back(first_vgpr_.plus_dwords(i));
    return live;
  }

  void build(Opcode opcode, const std::vector<PhysReg>& live) {
    Block& block = program_.add_block();
    block.kind = {BlockKind::Uniform, BlockKind::TopLevel};
    Builder builder(program_, block.instructions);
    Instruction& pseudo = builder.emit_blank(opcode, results_.size(), operands_.size());
    std::ranges::copy(results_, pseudo.definitions().begin());
    std::ranges::copy(operands_, pseudo.operands().begin());
    std::ranges::transform(live, builder.emit_blank(Opcode::p_unit_test, 0, live.size()).operands().begin(),
                           [](PhysReg reg) { return Operand(reg, reg.is_vgpr() ? rc::v1 : rc::s1); });
    builder.emit(Opcode::s_endpgm);
    program_.form = Form::OutOfSsa;
  }

  /// The registers that must be as expected: all but dead scalar ones, and a spare VGPR where one is allowed.
  RegSet observed(const std::vector<PhysReg>& live) const {
    RegSet set;
    set.set(PhysReg::first_vgpr, before_.register_count() - PhysReg::first_vgpr);
    if (pressure_ == Pressure::All || !program_.target.has(Feature::Alu16Bit))
      set.reset(PhysReg::vgpr(first_vgpr_.number() == 0 ? window : 0).index());
    set.add({reg::exec, 8});
    for (PhysReg reg : live)
      set.add({reg, 4});
    for (const Definition& result : results_)
      set.add(result.range());
    if (is_scc_clobbered_) set.reset(reg::scc.index());
    return set;
  }

  /// p_unit_test only keeps registers alive, and running it would take most of the time.
  void expect_outcome(const RegSet& registers, std::string_view stage) const {
    Program program = program_.clone();
    InstructionList& list = program.blocks.front().instructions;
    list.erase(std::ranges::find(list, Opcode::p_unit_test, &Instruction::opcode));
    const WaveState after = before_.after(program);
    registers.for_each([&](unsigned index) {
      const PhysReg reg(index);
      EXPECT_EQ(after.lanes_of(reg), expected_.lanes_of(reg)) << spell(RegRange{reg, 4}) << ", " << stage;
    });
  }

  void check(Opcode opcode) {
    const std::vector<PhysReg> live = choose_live_registers();
    build(opcode, live);
    const Instruction& pseudo = *program_.blocks.front().instructions.front();
    expect_outcome(observed(live), "before lowering");

    Arena scratch;
    Diagnostics diagnostics;
    PassContext context{diagnostics, scratch};
    lower_to_hardware(program_, context);
    program_.form = Form::Hardware;
    if (!diagnostics.has_errors()) verify_program(program_, context);
    for (const Diagnostic& message : diagnostics.messages())
      ADD_FAILURE() << message.message;

    if (!diagnostics.has_errors()) expect_outcome(observed(live), "after lowering");
    if (!testing::Test::HasFailure()) return;
    std::string text;
    print_instruction(text, program_, pseudo);
    print_program(text.append("\nbecame\n"), program_);
    FAIL() << text;
  }

  Program program_;
  std::mt19937_64& random_;
  PhysReg first_vgpr_;
  Pressure pressure_;
  WaveState before_;
  WaveState expected_;
  std::vector<Definition> results_;
  std::vector<Operand> operands_;
  bool is_scc_clobbered_ = false;
};

/// `--gtest_random_seed` with `--gtest_shuffle` picks other cases.
template <typename Body>
void for_random_cases(Body body) {
  std::mt19937_64 random(GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed() : 0);
  for (unsigned level = 0; level < level_count; ++level) {
    const Chip& chip = chip_of(static_cast<Level>(level));
    for (unsigned i = 0; i < cases_per_target && !testing::Test::HasFailure(); ++i)
      body(Case(Target(chip, chip.has(Feature::Wave32) && i % 2 ? 32 : 64), random));
  }
}

TEST(ParallelCopy, WritesItsResultsAndNothingElse) {
  for_random_cases([](Case&& test) { test.parallel_copy(); });
}

TEST(ParallelCopy, CreatesVectors) {
  for_random_cases([](Case&& test) { test.create_vector(); });
}

TEST(BitField, IsExtracted) {
  for_random_cases([](Case&& test) { test.bit_field(true); });
}

TEST(BitField, IsInserted) {
  for_random_cases([](Case&& test) { test.bit_field(false); });
}

}  // namespace
}  // namespace aco::test
