// Faults that only a pass can cause: the parser rejects or repairs them in text.
#include "compiler/verify/verify.h"

#include <string>

#include <gtest/gtest.h>

#include "compiler/ir/builder.h"

namespace aco {
namespace {

class Verify : public testing::Test {
protected:
  Verify() {
    program_.form = Form::Allocated;
    program_.add_block();
  }

  Builder builder() { return {program_, program_.blocks[BlockId(0)].instructions}; }

  Diagnostics run(Author author = Author::ThisCompiler) {
    Diagnostics diagnostics;
    Arena scratch;
    PassContext context{diagnostics, scratch};
    verify_program(program_, context, author);
    return diagnostics;
  }

  std::string first_error() {
    const Diagnostics diagnostics = run();
    return diagnostics.has_errors() ? diagnostics.messages()[0].message : "";
  }

  void expect_error_only_if_ours(std::string_view message) {
    builder().emit(Opcode::s_endpgm);
    EXPECT_EQ(first_error(), message);
    const Diagnostics foreign = run(Author::Other);
    EXPECT_FALSE(foreign.has_errors());
    ASSERT_EQ(foreign.messages().size(), 1U);
    EXPECT_EQ(foreign.messages()[0].message, message);
  }

  Instruction& emit_pair() {
    return builder().emit(Opcode::v_dual_mov_b32, {{PhysReg::vgpr(0), rc::v1}, {PhysReg::vgpr(1), rc::v1}},
                          {Operand::constant(0), Operand::constant(1)});
  }

  Program program_{Target(chip_of(Level::Gfx11), 32)};
};

TEST_F(Verify, RunningOffTheEnd) {
  builder().emit(Opcode::s_nop);
  EXPECT_EQ(first_error(), "execution runs off the end of BB0, the last block; is s_endpgm missing?");
  builder().emit(Opcode::s_endpgm);
  EXPECT_EQ(first_error(), "");
}

TEST_F(Verify, StaleSuccessors) {
  program_.add_block().linear_preds.emplace_back(0);
  EXPECT_EQ(first_error(), "the linear successors of BB0 do not mirror the predecessors");
}

TEST_F(Verify, TwoClassesForOneTemporary) {
  const TempId temp = program_.add_temp(rc::v1);
  builder().emit(Opcode::p_unit_test, {{temp, rc::v1, PhysReg::vgpr(0)}});
  builder().emit(Opcode::p_unit_test, {}, {{temp, rc::v2, PhysReg::vgpr(0)}});
  EXPECT_EQ(first_error(), "%1 has the class v1, but appears here as v2");
}

TEST_F(Verify, RegisterOfTheWrongBank) {
  builder().emit(Opcode::p_unit_test, {{PhysReg::sgpr(0), rc::v1}});
  EXPECT_EQ(first_error(), "a value of class v1 cannot be in s[0]");
}

TEST_F(Verify, DwordAtAByteOffset) {
  builder().emit(Opcode::p_unit_test, {{PhysReg::vgpr(0).plus_bytes(2), rc::v1}});
  EXPECT_EQ(first_error(), "a value of class v1 must start at a register's first byte");
}

TEST_F(Verify, OurHalfReadsTwoScalars) {
  const Operand vgpr(PhysReg::vgpr(2), rc::v1);
  Instruction& pair =
      builder().emit(Opcode::v_dual_cndmask_b32, {{PhysReg::vgpr(0), rc::v1}, {PhysReg::vgpr(1), rc::v1}},
                     {{PhysReg::sgpr(0), rc::s1}, vgpr, {reg::vcc, rc::s1}, Operand::constant(0)});
  pair.valu().opcode_y = Opcode::v_dual_mov_b32;
  expect_error_only_if_ours("each half of a pair can read one SGPR or literal, but v_dual_cndmask_b32 reads two");
}

TEST_F(Verify, OurFirstHalfWritesASourceOfTheSecond) {
  program_.target = Target(chip_of(Level::Gfx12), 32);
  Instruction& pair = emit_pair();
  pair.valu().opcode_y = Opcode::v_dual_mov_b32;
  pair.operand(1) = Operand(PhysReg::vgpr(0), rc::v1);
  expect_error_only_if_ours("on gfx12, the first half may not write v[0], which the second reads");
}

TEST_F(Verify, OurProductOverwritesItsAddend) {
  const Operand factor(PhysReg::vgpr(4), rc::v1);
  builder().emit(Opcode::v_mad_u64_u32, {{PhysReg::vgpr(1), rc::v2}, {reg::vcc, rc::s1}},
                 {factor, factor, {PhysReg::vgpr(0), rc::v2}});
  expect_error_only_if_ours("v_mad_u64_u32 may write v[1-2] before it reads v[0-1], so they cannot overlap");
}

TEST_F(Verify, BrokenPairs) {
  ValuFields& fields = emit_pair().valu();
  fields.opcode_y = Opcode::v_mov_b32;
  EXPECT_EQ(first_error(), "v_dual_mov_b32 needs a second v_dual_* instruction after '::'");
  fields.opcode_y = Opcode::v_dual_mov_b32;
  fields.neg = 1;
  EXPECT_EQ(first_error(), "VOPD takes no modifiers");
}

TEST_F(Verify, StopsAfterAHundredErrors) {
  for (int i = 0; i < 1000; ++i)
    builder().emit(Opcode::v_mov_b32);
  const Diagnostics diagnostics = run();
  EXPECT_EQ(diagnostics.error_count(), 101U);
  EXPECT_EQ(diagnostics.messages().back().message, "too many errors; the rest are not shown");
}

}  // namespace
}  // namespace aco
