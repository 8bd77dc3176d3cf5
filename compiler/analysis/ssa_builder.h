#pragma once

#include <span>

#include "compiler/analysis/dominators.h"

namespace aco {

/// Puts variables into SSA form on one CFG, one variable after another:
///
///     builder.begin(rc::s1, scope, line);
///     builder.define(left, a);
///     builder.define(right, b);
///     use.operand(0) = builder.value_at_start(merge);
///     for (const auto [block, phi] : builder.finish()) ...  // Insert it.
///
/// A phi is made only where different definitions meet and a query needs the result. The work for a variable is
/// bounded by the blocks in which it is live, not by the program. The CFG must not change while a builder lives.
class SsaBuilder {
public:
  struct NewPhi {
    BlockId block;
    Instruction* instruction;
  };

  SsaBuilder(Program& program, Cfg cfg, const Dominators& dominators, Arena& arena);

  /// Starts a variable that is undefined whenever `scope` is entered, even from a loop's back edge. `scope` must
  /// dominate all definitions and queries; none stands for the whole program. Phis get the source line `line`.
  void begin(RegClass reg_class, BlockId scope, uint32_t line);
  /// Gives the variable a value at the end of a block. After the first query, a block that has a value can still get
  /// another, but no further block can get one.
  void define(BlockId block, Operand value);

  /// Undefined where no definition reaches.
  Operand value_at_start(BlockId block);
  Operand value_at_end(BlockId block);
  /// Like `value_at_start`, but a phi that this query adds to `block` itself defines `result`.
  Operand value_at_start(BlockId block, Definition result);

  /// Gives the phis their operands, and returns them for the caller to insert. The span lasts until `begin`.
  /// A phi has at most `Instruction::max_slots` operands: the caller must reject a block that needs more.
  std::span<const NewPhi> finish();

private:
  /// What is known of the current variable in a block.
  struct State {
    uint32_t variable = 0;  // The rest is stale if this is not the current one.
    bool is_defined = false;
    bool is_join = false;  // Different definitions meet here.
    BlockId provider;      // The nearest dominator that is defined or a join, once it has been looked for.
    Operand value;
    Instruction* phi = nullptr;
  };
  /// A member of a block's dominance frontier, in a linked list. Entry 0 ends every list.
  struct Frontier {
    BlockId join;
    uint32_t next = 0;
  };

  State& state_of(BlockId block);
  void find_frontiers();
  void find_joins();
  BlockId provider_of(BlockId block);
  Operand phi_in(BlockId block, Definition result = {});

  Program& program_;
  Cfg cfg_;
  const Dominators& dominators_;
  IdTable<BlockId, State> states_;
  IdTable<BlockId, uint32_t> first_frontier_;
  ArenaVector<Frontier> frontiers_;
  /// Blocks with a new definition or phi, whose frontiers are yet to become joins.
  ArenaVector<BlockId> pending_;
  ArenaVector<NewPhi> phis_;

  uint32_t variable_ = 0;
  RegClass class_;
  BlockId scope_;
  uint32_t line_ = 0;
};

}  // namespace aco
