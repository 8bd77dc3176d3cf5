#pragma once

#include <array>

#include "compiler/wave/exec/lane_masks.h"

namespace aco {

/// Carries `CurrentMasks` along the linear CFG, and makes phis for those that differ where edges meet.
/// Blocks must come in program order.
class MaskJoins {
public:
  MaskJoins(const Program& program, MaskBuilder& builder, bool has_discards, bool has_divergent_loops, Arena& scratch);

  /// Turns the masks at the end of the previous block into those that the forward edges bring to this one.
  void join_forward_edges(const Block& block, LaneMasks& masks);
  /// Makes the phis of a block with back edges, which `leave` completes.
  void expect_back_edges(const Block& block, LaneMasks& masks);
  /// Returns false if lanes may have continued on a back edge, but had not when the wave passed its target.
  bool leave(const Block& block, const CurrentMasks& masks, bool starts_next_iteration);

private:
  static constexpr std::array members{&CurrentMasks::live, &CurrentMasks::alive, &CurrentMasks::looping,
                                      &CurrentMasks::running};

  struct Header {
    std::array<Instruction*, members.size()> phis{};
    BlockId last_pred;
    bool has_continued = false;
  };

  bool may_change(Operand CurrentMasks::* member) const {
    return has_discards_ || member == &CurrentMasks::looping || member == &CurrentMasks::running;
  }
  Operand join(const Block& block, Operand CurrentMasks::* member, bool makes_phi);
  void complete(const Block& block, const Header& header);

  const Program& program_;
  MaskBuilder& builder_;
  Arena& scratch_;
  bool has_discards_;
  /// Whether any mask can change at all.
  bool is_needed_;
  IdTable<BlockId, CurrentMasks> at_end_;
  IdTable<BlockId, Header*> headers_;
};

}  // namespace aco
