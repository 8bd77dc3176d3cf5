#include "compiler/analysis/dominators.h"

#include <random>
#include <vector>

#include <gtest/gtest.h>

namespace aco {
namespace {

Program make_blocks(size_t count) {
  Program program(Target(chip_of(Level::Gfx10), 64));
  for (size_t i = 0; i < count; ++i)
    program.add_block();
  return program;
}

void add_edge(Program& program, size_t from, size_t to) { program.blocks[BlockId(to)].linear_preds.emplace_back(from); }

/// The blocks that the entries reach without passing `avoided`.
std::vector<bool> reach(const Program& program, BlockId avoided) {
  std::vector<bool> reached(program.blocks.size());
  std::vector<BlockId> pending;
  for (const Block& block : program.blocks)
    if (is_entry(block)) pending.push_back(block.id);
  while (!pending.empty()) {
    const Block& block = program.blocks[pending.back()];
    pending.pop_back();
    if (block.id == avoided || reached[block.id.index()]) continue;
    reached[block.id.index()] = true;
    pending.insert(pending.end(), block.linear_succs.begin(), block.linear_succs.end());
  }
  return reached;
}

TEST(Dominators, MatchTheDefinitionOnRandomGraphs) {
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    const size_t count = 1 + random() % 20;
    Program program = make_blocks(count);
    for (size_t edges = random() % (3 * count); edges > 0; --edges) {
      const size_t from = random() % count;
      add_edge(program, from, random() % count);
    }
    if (round % 4 == 0) program.blocks[BlockId(random() % count)].kind.set(BlockKind::Resume);
    program.link_successors();

    Arena arena;
    const Dominators tree(program, Cfg::Linear, arena);
    const std::vector<bool> reachable = reach(program, BlockId());
    for (const Block& first : program.blocks) {
      ASSERT_EQ(tree.is_reachable(first.id), reachable[first.id.index()]);
      const std::vector<bool> bypassed = reach(program, first.id);
      for (const Block& second : program.blocks) {
        const bool dominates = reachable[second.id.index()] && !bypassed[second.id.index()];
        ASSERT_EQ(tree.dominates(first.id, second.id), dominates) << "round " << round;
        const BlockId parent = tree.immediate_dominator(second.id);
        ASSERT_EQ(parent && tree.dominates(first.id, parent), dominates && first.id != second.id);
      }
    }
  }
}

TEST(Dominators, KeepTheTwoGraphsApart) {
  Program program = make_blocks(3);
  add_edge(program, 0, 1);
  add_edge(program, 1, 2);
  program.blocks[BlockId(2)].logical_preds.emplace_back(0);
  program.link_successors();
  Arena arena;
  EXPECT_EQ(Dominators(program, Cfg::Linear, arena).immediate_dominator(BlockId(2)), BlockId(1));
  EXPECT_EQ(Dominators(program, Cfg::Logical, arena).immediate_dominator(BlockId(2)), BlockId(0));
  EXPECT_FALSE(Dominators(program, Cfg::Logical, arena).is_reachable(BlockId(1)));
}

TEST(Dominators, HandleDeepNestsWithoutRecursion) {
  constexpr size_t count = 200'000;
  Program program = make_blocks(count);
  for (size_t i = 1; i < count; ++i) {
    add_edge(program, i - 1, i);
    add_edge(program, count - 1, i);
  }
  program.link_successors();
  Arena arena;
  EXPECT_EQ(Dominators(program, Cfg::Linear, arena).immediate_dominator(BlockId(count - 1)), BlockId(count - 2));
}

}  // namespace
}  // namespace aco
