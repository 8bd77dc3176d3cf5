#include "compiler/analysis/liveness.h"

#include <random>
#include <set>
#include <vector>

#include <gtest/gtest.h>

#include "compiler/ir/builder.h"
#include "compiler/ir/edges.h"

namespace aco {
namespace {

using Values = std::set<TempId>;

/// Two unrelated graphs in any order, with values of both that are read anywhere but above their definition.
Program random_program(std::mt19937& random) {
  Program program(Target(chip_of(Level::Gfx10), 64));
  const size_t count = 1 + random() % 16;
  for (size_t i = 0; i < count; ++i)
    program.add_block();
  for (size_t edges = random() % (4 * count); edges > 0; --edges) {
    const size_t from = random() % count;
    // Most edges are short and lead on, so that there are several loops with code between them.
    const size_t to = random() % 8 == 0 ? random() % count : std::min(count - 1, from + random() % 3);
    BlockList& preds =
        random() % 2 ? program.blocks[BlockId(to)].logical_preds : program.blocks[BlockId(to)].linear_preds;
    if (std::ranges::count(preds, BlockId(from)) == 0) preds.emplace_back(from);
  }
  program.link_successors();

  std::vector<Definition> values(1 + random() % 150);
  for (Definition& value : values) {
    const RegClass reg_class = std::array{rc::s1, rc::s2, rc::v1, rc::v2}[random() % 4];
    value = {program.add_temp(reg_class), reg_class};
  }
  const auto any_value = [&] { return Operand(values[random() % values.size()]); };
  const auto any_block = [&]() -> Block& { return program.blocks[BlockId(random() % count)]; };
  for (const Definition value : values) {
    Block& block = any_block();
    Builder builder(program, block.instructions);
    const Cfg cfg = cfg_of(value.reg_class());
    if (random() % 4 != 0 || phis_of(block).size() != block.instructions.size()) {
      builder.emit(Opcode::p_unit_test, {value});
      continue;
    }
    Instruction& phi = builder.emit_blank(cfg == Cfg::Linear ? Opcode::p_linear_phi : Opcode::p_phi, 1,
                                          predecessors(block, cfg).size());
    phi.definition() = value;
    std::ranges::generate(phi.operands(), any_value);
  }
  for (size_t reads = random() % (2 * values.size()); reads > 0; --reads)
    Builder(program, any_block().instructions).emit(Opcode::p_unit_test, {}, {any_value()});
  return program;
}

/// The equations of data flow, for one block.
Values live_in_by_definition(const Program& program, const Block& block, const std::vector<Values>& live_in) {
  Values live;
  for (const Cfg cfg : both_cfgs) {
    for (const BlockId id : successors(block, cfg)) {
      for (const TempId value : live_in[id.index()])
        if (cfg_of(program.class_of(value)) == cfg) live.insert(value);
      const BlockList& preds = predecessors(program.blocks[id], cfg);
      for (const Instruction* phi : phis_of(program.blocks[id]))
        if (cfg_of(*phi) == cfg) live.insert(phi->operand(std::ranges::find(preds, block.id) - preds.begin()).temp());
    }
  }
  for (const Instruction* instruction : block.instructions)
    if (!instruction->is_phi() && !instruction->operands().empty()) live.insert(instruction->operand(0).temp());
  for (const Instruction* instruction : block.instructions)
    if (!instruction->definitions().empty()) live.erase(instruction->definition().temp());
  return live;
}

TEST(Liveness, SolvesTheEquationsOnRandomGraphs) {
  std::mt19937 random(1);
  for (int round = 0; round < 1000; ++round) {
    Program program = random_program(random);
    std::vector<Values> expected(program.blocks.size());
    for (std::vector<Values> before; std::exchange(before, expected) != expected;)
      for (const Block& block : program.blocks)
        expected[block.id.index()] = live_in_by_definition(program, block, expected);

    Arena arena;
    const Liveness liveness(program, arena);
    for (const Block& block : program.blocks) {
      std::multiset<TempId> found;
      RegisterDemand demand;
      for (const Cfg cfg : both_cfgs) {
        for (const TempId value : liveness.live_in(block.id, cfg)) {
          ASSERT_EQ(cfg_of(program.class_of(value)), cfg) << "round " << round;
          found.insert(value);
          demand += demand_of(program.class_of(value));
        }
      }
      ASSERT_TRUE(std::ranges::equal(found, expected[block.id.index()])) << "round " << round;
      ASSERT_TRUE(liveness.demand_in(block.id) == demand) << "round " << round;
    }
  }
}

}  // namespace
}  // namespace aco
