#include <gtest/gtest.h>

#include "compiler/ir/builder.h"
#include "compiler/ir/wait_counts.h"

namespace aco {
namespace {

TEST(Constant, EveryInlineCodeIsFoundFromItsBits) {
  for (const unsigned bytes : {2U, 4U, 8U}) {
    for (unsigned code = constant_code::zero; code <= constant_code::inverse_two_pi; ++code) {
      if (code > constant_code::minus_sixteen && code < constant_code::first_float) continue;
      EXPECT_EQ(code_of_constant(inline_constant_bits(code, bytes), bytes, true), code);
    }
  }
}

TEST(Constant, InverseTwoPiIsALiteralBeforeGfx8) {
  EXPECT_TRUE(Operand::constant(Target(chip_of(Level::Gfx7), 64), 0x3e22f983).is_literal());
  EXPECT_FALSE(Operand::constant(Target(chip_of(Level::Gfx8), 64), 0x3e22f983).is_literal());
}

TEST(WaitCounts, ImmediatesHaveTheHardwaresLayout) {
  WaitCounts counts;
  counts[Counter::Vm] = 0x21;
  counts[Counter::Exp] = 2;
  counts[Counter::Lgkm] = 3;
  EXPECT_EQ(counts.encode(Opcode::s_waitcnt, Level::Gfx9), 0x8321);
  EXPECT_EQ(counts.encode(Opcode::s_waitcnt, Level::Gfx11), 0x8432);
  EXPECT_EQ(WaitCounts::decode(Opcode::s_waitcnt, 0x8321, Level::Gfx9), counts);
  EXPECT_EQ(WaitCounts::decode(Opcode::s_waitcnt, 0x8432, Level::Gfx11), counts);
  EXPECT_EQ(counts.encode(Opcode::s_wait_loadcnt_dscnt, Level::Gfx12), 0x2103);
}

TEST(Instruction, RemovingAnOperandKeepsTheOtherSlots) {
  Program program(Target(chip_of(Level::Gfx10), 64));
  Instruction& copy = Builder(program, program.add_block().instructions)
                          .emit(Opcode::p_parallelcopy, {{PhysReg::vgpr(1), rc::v1}, {PhysReg::vgpr(2), rc::v1}},
                                {Operand::constant(1), Operand::constant(2)});
  copy.remove_operand(0);
  copy.remove_definition(0);
  ASSERT_EQ(copy.operands().size(), 1U);
  ASSERT_EQ(copy.definitions().size(), 1U);
  EXPECT_EQ(copy.operand(0).bits(), 2U);
  EXPECT_EQ(copy.definition().reg(), PhysReg::vgpr(2));
}

TEST(Program, ACloneOutlivesItsOriginal) {
  std::optional<Program> original(std::in_place, Target(chip_of(Level::Gfx10), 64));
  const TempId temp = original->add_temp(rc::v1);
  original->set_name(temp, "sum");
  Block& block = original->add_block();
  block.linear_preds.push_back(block.id);
  Builder(*original, block.instructions).emit(Opcode::p_unit_test, {{temp, rc::v1}});

  const Program clone = original->clone();
  original.reset();
  EXPECT_EQ(clone.name_of(clone.blocks.front().instructions.front()->definition().temp()), "sum");
  EXPECT_EQ(clone.blocks.front().linear_preds.front(), BlockId(0));
}

}  // namespace
}  // namespace aco
