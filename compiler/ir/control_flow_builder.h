// Turns nested ifs and loops into the blocks, kinds and two CFGs of the Selected form. docs/ir.md shows the shapes.
#pragma once

#include <vector>

#include "compiler/ir/program.h"

namespace aco {

/// It is told of constructs and instructions in the order of the source, and appends blocks to the program. It adds the
/// logical markers and the branches, and lets the wave pass over code that it may reach with no active lane.
///
/// A phi has an operand for each way in that a lane can take, in the order of the source.
class ControlFlowBuilder {
public:
  enum class Construct : uint8_t { None, Then, Else, Loop };

  /// Continues the program's only block, which has no markers yet, or makes one.
  explicit ControlFlowBuilder(Program& program);

  /// The source line for the blocks and instructions that it makes from now on.
  void set_line(uint32_t line) { line_ = line; }

  /// False after a jump, and after an if whose arms both jump. Then the innermost construct can only be ended.
  bool is_reachable() const { return flow_ == Flow::Lanes; }
  bool is_in_loop() const { return !loops_.empty(); }
  Construct innermost() const;
  /// Where the innermost construct began.
  uint32_t opening_line() const { return scopes_.back().line; }

  void append(Instruction& instruction);
  /// Makes room in the current block for about so many more instructions.
  void expect(size_t instructions);

  /// A condition in scc makes the if uniform. Any other is a lane mask.
  void begin_if(Operand condition);
  void begin_else();
  void end_if();
  void begin_loop();
  /// False if no break leaves the loop.
  [[nodiscard]] bool end_loop();
  void emit_break();
  void emit_continue();
  /// Ends the last block, with s_endpgm if it has no other ending. No construct may be open.
  void finish();

private:
  /// Who gets to the current place. After a divergent jump the wave goes on, for the sake of lanes that wait elsewhere.
  enum class Flow : uint8_t { Lanes, WaveOnly, Nobody };
  /// Why no lane may be active.
  enum class Loss : uint8_t { Discard, Break, Continue };
  using Kinds = Flags<BlockKind, uint16_t>;

  /// The predecessors of a block that is yet to come.
  struct Edges {
    explicit Edges(Arena& arena);

    BlockList logical;
    BlockList linear;
  };

  /// An open construct, or a guard: a branch over the rest of an arm or a body, taken if exec is empty.
  struct Scope {
    explicit Scope(Arena& arena) : join(arena) {}

    Construct construct = Construct::None;  ///< `None` for a guard.
    bool is_divergent = false;
    bool was_divergent = false;
    uint32_t line = 0;
    BlockId head;    ///< The block that ends in its first branch.
    BlockId invert;  ///< Between the arms of a divergent if.
    Flags<Loss> losses_before;
    Flags<Loss> losses_of_then;
    Edges join;
  };

  struct Loop {
    BlockId header;
    Edges exit;
    bool has_divergent_continue = false;
    bool has_discard = false;
  };

  Block& current() { return program_.blocks.back(); }
  Instruction& make(Opcode opcode, size_t operands = 0) const;
  void start_block(BlockId logical_pred, BlockId linear_pred, Kinds kinds = {});
  void add_markers();
  BlockId end_block(Kinds kinds, const Operand* condition = nullptr);
  BlockId add_linear_block(BlockId pred, Kinds kinds = BlockKind::Uniform);
  void end_arm(Edges& join);
  void start_join(Scope& scope, Kinds kinds);
  Scope& open(Construct construct, BlockId head);

  void guard_if_needed();
  void end_guard();
  void repeat_or_leave();
  void add_back_edge(BlockId logical, BlockId linear);

  Program& program_;
  std::vector<Scope> scopes_;
  std::vector<Loop> loops_;
  uint32_t line_ = 0;
  uint32_t divergent_ifs_ = 0;
  Flow flow_ = Flow::Lanes;
  /// Whether a divergent if is open inside the innermost loop.
  bool is_divergent_ = false;
  Flags<Loss> losses_;
};

}  // namespace aco
