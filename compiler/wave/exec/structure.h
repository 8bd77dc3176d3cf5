#pragma once

#include <cstdint>

#include "compiler/ir/program.h"
#include "compiler/support/pass_context.h"

namespace aco {

/// What the end of a block does to the lanes.
enum class FlowRole : uint8_t {
  Uniform,  ///< All active lanes go one way.
  If,
  Invert,
  Break,
  Continue,
  ContinueOrBreak,
  /// The first successor of a `Break` or a `Continue`, which the wave takes once no lane is left to wait for.
  WayOut,
};

/// A loop that lanes leave, or go round, at different times. Other loops need no masks.
struct DivergentLoop {
  /// Where its back edges lead, if it has any.
  BlockId start;
  BlockId exit;
  bool has_break = false;
  bool has_continue = false;
};

/// The divergent constructs of a program. They are found from the edges and the branches alone, since block kinds may
/// claim anything. Between them, uniform branches may form any graph.
struct DivergentStructure {
  IdTable<BlockId, FlowRole> roles;
  /// The blocks that are in no construct and no loop, and that no branch passes over.
  IdTable<BlockId, bool> is_top_level;
  /// By their starts, and outer ones first.
  ArenaVector<DivergentLoop> loops;

  DivergentStructure(const Program& program, Arena& scratch)
      : roles(scratch, program.blocks.size()), is_top_level(scratch, program.blocks.size()), loops(scratch) {}
};

/// Fills in `structure`, or reports where control flow has no shape that masks can express. Branches need targets.
bool find_divergent_structure(const Program& program, PassContext& context, DivergentStructure& structure);

/// The block after the arm that an `If` or an `Invert` block starts: the invert block, or the merge block.
inline BlockId end_of_arm(const Block& head) { return BlockId(head.linear_succs.back().index() + 1); }

}  // namespace aco
