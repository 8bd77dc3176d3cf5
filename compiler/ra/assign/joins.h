#pragma once

#include "compiler/analysis/edge_numbers.h"
#include "compiler/analysis/liveness.h"
#include "compiler/analysis/replacements.h"
#include "compiler/ra/assign/mover.h"
#include "compiler/ra/assign/placer.h"

namespace aco::ra {

/// Carries the allocation along the edges of both CFGs, and keeps the program in SSA form.
///
/// A block hands each successor the homes of the values that it needs. Where they arrive under different names, or in
/// different registers, a new phi joins them. A loop's header cannot know what its back edges will bring, so there
/// every value gets such a phi, and those that turn out to join nothing are removed at the end.
class Joins {
public:
  Joins(State& state, const Liveness& liveness, Placer& placer, Mover& mover, Arena& scratch);

  /// Fills the register file for the start of the block, and appends its live phis. It fails with an error.
  bool enter(const Block& block, Builder& builder);
  /// Lets the successors' phis of one CFG read their operands.
  void feed_phis(const Block& block, Cfg cfg);
  void leave(const Block& block);
  /// Adds the new phis.
  void finish();

private:
  /// A row for each predecessor, a column for each live value.
  struct Arrivals {
    std::span<Home> homes[2];
    unsigned linear_area = 0;
  };
  /// A value that enters a block, or the result of one of its phis.
  struct Entrant {
    TempId value;
    Instruction* phi;
    uint32_t column;
    PhysReg reg;
  };
  struct NewPhi {
    BlockId block;
    uint32_t column;
    Definition result;
  };

  std::span<Home>& homes_of(BlockId block, Cfg cfg) { return arrivals_[block].homes[static_cast<unsigned>(cfg)]; }
  template <typename Visitor>
  void for_each_arrival(const Block& block, Cfg cfg, uint32_t column, Visitor visit);
  bool take_over(const Block& block);
  void admit_live_values(const Block& block, Cfg cfg, bool has_back_edge);
  PhysReg best_source(const Block& block, const Entrant& entrant);
  void take(Entrant& entrant, PhysReg reg);
  bool place_entrants(const Block& block);
  bool repack(const Block& block);
  void name_entrants(const Block& block, Builder& builder);

  bool remove_if_trivial(const NewPhi& phi);
  Instruction& build(const NewPhi& phi);

  State& state_;
  Program& program_;
  const Liveness& liveness_;
  Placer& placer_;
  Mover& mover_;
  Arena& scratch_;
  EdgeNumbers edges_;
  IdTable<BlockId, Arrivals> arrivals_;
  ArenaVector<Entrant> entrants_;  // Those whose register is in question.
  ArenaVector<NewPhi> new_phis_;
  Replacements replacements_;
};

}  // namespace aco::ra
