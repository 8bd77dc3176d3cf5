#include "compiler/analysis/ssa_builder.h"

#include <algorithm>
#include <map>
#include <random>

#include <gtest/gtest.h>

namespace aco {
namespace {

/// Any graph, with loops that may be irreducible and blocks that may be unreachable.
Program random_graph(std::mt19937& random) {
  Program program(Target(chip_of(Level::Gfx10), 64));
  const size_t count = 2 + random() % 14;
  for (size_t i = 0; i < count; ++i)
    program.add_block();
  for (size_t edge = 0; edge < 2 * count; ++edge) {
    BlockList& preds = program.blocks[BlockId(1 + random() % (count - 1))].linear_preds;
    const BlockId from(random() % count);
    if (std::ranges::find(preds, from) == preds.end()) preds.push_back(from);
  }
  program.link_successors();
  return program;
}

/// The variable is 0 where it is undefined, and block n defines it as n + 1.
void check_variable(Program& program, SsaBuilder& builder, std::mt19937& random) {
  builder.begin(rc::s1, BlockId(0), 0);
  IdVector<BlockId, bool> defines(program.blocks.size());
  for (const Block& block : program.blocks) {
    defines[block.id] = random() % 3 == 0;
    if (defines[block.id]) builder.define(block.id, Operand::constant(block.id.index() + 1));
  }
  IdVector<BlockId, Operand> at_start;
  for (const Block& block : program.blocks)
    at_start.push_back(builder.value_at_start(block.id));
  IdVector<BlockId, const Instruction*> phis(program.blocks.size());
  for (const auto [block, phi] : builder.finish())
    phis[block] = phi;

  std::map<TempId, uint32_t> temps;
  const auto evaluate = [&](Operand value) { return value.is_temp() ? temps.at(value.temp()) : value.bits(); };
  uint32_t expected = 0;
  BlockId block(0);
  for (int step = 0; step < 40 && !program.blocks[block].linear_succs.empty(); ++step) {
    if (defines[block]) expected = block.index() + 1;
    const BlockList& exits = program.blocks[block].linear_succs;
    const Block& next = program.blocks[exits[random() % exits.size()]];
    if (const Instruction* phi = phis[next.id]) {
      const size_t edge = std::ranges::find(next.linear_preds, block) - next.linear_preds.begin();
      temps[phi->definition().temp()] = evaluate(phi->operand(edge));
    }
    block = next.id;
    ASSERT_EQ(evaluate(at_start[block]), expected);
  }
}

TEST(SsaBuilder, GivesTheLatestDefinitionOnRandomWalks) {
  std::mt19937 random(1);
  for (int round = 0; round < 1000; ++round) {
    Program program = random_graph(random);
    Arena arena;
    const Dominators dominators(program, Cfg::Linear, arena);
    SsaBuilder builder(program, Cfg::Linear, dominators, arena);
    for (int variable = 0; variable < 3; ++variable)
      check_variable(program, builder, random);
  }
}

TEST(SsaBuilder, MakesOnlyThePhisThatTheScopeAndTheQueriesNeed) {
  // A loop from block 1 to block 4, in which block 2 may skip block 3.
  Program program(Target(chip_of(Level::Gfx10), 64));
  for (const auto& preds : {std::vector<size_t>{}, {0, 4}, {1}, {2}, {2, 3}, {4}}) {
    Block& block = program.add_block();
    for (const size_t pred : preds)
      block.linear_preds.emplace_back(pred);
  }
  program.link_successors();
  Arena arena;
  const Dominators dominators(program, Cfg::Linear, arena);
  SsaBuilder builder(program, Cfg::Linear, dominators, arena);
  const auto count_phis = [&](BlockId scope, BlockId query) {
    builder.begin(rc::s1, scope, 0);
    builder.define(BlockId(3), Operand::constant(7));
    builder.value_at_end(query);
    return builder.finish().size();
  };
  EXPECT_EQ(count_phis(BlockId(), BlockId(5)), 2U);
  EXPECT_EQ(count_phis(BlockId(2), BlockId(5)), 1U);
  EXPECT_EQ(count_phis(BlockId(), BlockId(3)), 0U);
}

}  // namespace
}  // namespace aco
