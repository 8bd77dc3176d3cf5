#include "compiler/ir/opcode.h"

#include <string>

#include <gtest/gtest.h>

namespace aco {
namespace {

TEST(Opcode, EveryNameFindsItsOpcode) {
  for (unsigned index = 0; index < opcode_count; ++index) {
    const auto opcode = static_cast<Opcode>(index);
    EXPECT_EQ(find_opcode(name_of(opcode)), opcode) << name_of(opcode);
  }
}

TEST(Opcode, NearMissesFindNothing) {
  EXPECT_FALSE(find_opcode(""));
  for (unsigned index = 0; index < opcode_count; ++index) {
    const std::string name(name_of(static_cast<Opcode>(index)));
    EXPECT_FALSE(find_opcode(name + "_")) << name;
    for (size_t at = 0; at < name.size(); ++at)
      EXPECT_FALSE(find_opcode(std::string(name).replace(at, 1, "\xff"))) << name;
  }
}

TEST(Opcode, LlvmNamesLeadBackToTheSameEncoding) {
  for (unsigned level = 0; level < level_count; ++level) {
    const Chip& chip = chip_of(static_cast<Level>(level));
    for (unsigned index = 0; index < opcode_count; ++index) {
      const auto opcode = static_cast<Opcode>(index);
      if (is_pseudo(info_of(opcode).format) || !is_available(opcode, chip)) continue;
      const std::optional<Opcode> found = find_llvm_opcode(llvm_name_of(opcode, chip), chip);
      ASSERT_TRUE(found) << name_of(opcode);
      // Where a chip has both rows of a pair, the mnemonic means the short one.
      if (name_of(opcode) == std::string(name_of(*found)) + "_e64") continue;
      EXPECT_EQ(info_of(*found).format, info_of(opcode).format) << name_of(opcode);
      EXPECT_EQ(info_of(*found).numbers[level], info_of(opcode).numbers[level]) << name_of(opcode);
    }
  }
}

TEST(Opcode, AnLlvmNameMeansWhatItMeansOnThatChip) {
  EXPECT_EQ(find_llvm_opcode("v_add_u32", *find_chip("gfx8")), Opcode::v_add_co_u32);
  EXPECT_EQ(find_llvm_opcode("v_add_u32", *find_chip("gfx9")), Opcode::v_add_u32);
  EXPECT_EQ(find_llvm_opcode("v_add_u32", *find_chip("gfx7")), std::nullopt);
  EXPECT_EQ(find_llvm_opcode("v_mad_mix_f32", *find_chip("vega10")), Opcode::v_fma_mix_f32);
  EXPECT_EQ(find_llvm_opcode("v_mad_mix_f32", *find_chip("vega20")), std::nullopt);
  EXPECT_EQ(find_llvm_opcode("v_interp_p2_f16", *find_chip("gfx9")), Opcode::v_interp_p2_f16);
  EXPECT_EQ(find_llvm_opcode("s_getpc_b64", *find_chip("gfx9")), Opcode::s_getpc_b64);
}

TEST(Opcode, CommutingSwapsTheOperandTypesAndKeepsTheResults) {
  for (unsigned index = 0; index < opcode_count; ++index) {
    const OpcodeInfo& info = opcode_table[index];
    if (info.commuted == Opcode::none) continue;
    SCOPED_TRACE(name_of(static_cast<Opcode>(index)));
    const OpcodeInfo& other = info_of(info.commuted);
    ASSERT_GE(info.operands().size(), 2U);
    ASSERT_EQ(info.operands().size(), other.operands().size());
    EXPECT_EQ(info.operands()[0].type, other.operands()[1].type);
    EXPECT_EQ(info.operands()[1].type, other.operands()[0].type);
    EXPECT_EQ(info.definitions().size(), other.definitions().size());
    EXPECT_EQ(info.format, other.format);
  }
}

}  // namespace
}  // namespace aco
