#pragma once

#include <vector>

#include "emulator/step.h"

namespace aco::emulator {

/// Control flow before exec masks are explicit. Lanes travel along the logical CFG and wait at the blocks that they
/// reach. The wave travels along the linear CFG, and runs each block with the lanes that wait there.
class LaneFlow {
public:
  LaneFlow(const Program& program, Wave& wave);

  /// Activates the block's lanes, and gives its logical phis the values that those brought.
  void enter(const Block& block);
  /// Sends the active lanes on, and returns the block that the wave runs next. The step is the block's branch.
  BlockId leave(const Block& block, Step& step);
  /// p_discard_if and p_demote_to_helper. False if no live lane is left in the wave.
  bool discard(Step& step);

private:
  void send(const Block& from, BlockId to, LaneMask lanes);
  BlockId choose_successor(const Block& block) const;
  /// The lanes that wait in the rest of the innermost loop around `block`.
  LaneMask waiting_in_loop(const Block& block) const;

  const Program& program_;
  Wave& wave_;
  bool runs_helpers_;
  /// The lanes that no discard has stopped. Helpers stop with their quad's last live lane, wherever they wait.
  LaneMask alive_ = ~LaneMask{0};
  IdVector<BlockId, LaneMask> waiting_;
  /// The headers of the loops that the wave is in.
  std::vector<BlockId> loops_;
};

/// Where a pseudo-branch goes when its condition holds, and when not. Before RA, that follows from the edges.
struct Destinations {
  BlockId if_set;
  BlockId if_clear;
};
Destinations destinations_of(const Instruction& branch, const BlockList& successors);

}  // namespace aco::emulator
