#pragma once

#include "compiler/ra/spill/next_uses.h"
#include "compiler/ra/spill/plan.h"

namespace aco::spill {

struct Entrant {
  TempId value;
  /// Having it resident may take a reload on some edge.
  bool is_speculative;
};

/// Chooses the values that are resident at the start of a block, once its earlier predecessors are planned.
class EntryChooser {
public:
  EntryChooser(Plan& plan, const Liveness& liveness, const NextUses& next_uses, int32_t limit);

  /// Fills `chosen`, and returns how many registers the other live values would take.
  int32_t choose(const Block& block, ArenaVector<Entrant>& chosen);

private:
  struct Candidate {
    TempId value;
    int32_t size;
    Distance distance;
    /// The earlier predecessors in which it would have to be reloaded.
    uint32_t misses = 0;
    const Instruction* phi = nullptr;
    bool is_wanted = false;
    bool is_chosen = false;
  };

  void find_loop_demands();
  void list_candidates(const Block& block);
  uint32_t count_misses(const Block& block);
  void want_at_join(const Block& block, uint32_t arrivals);
  void want_at_loop(const Block& block);
  void fill(int32_t room);

  Plan& plan_;
  const Liveness& liveness_;
  const NextUses& next_uses_;
  int32_t limit_;
  IdTable<BlockId, int32_t> loop_demands_;  // The highest in the loop that the block heads.
  IdTable<TempId, BlockId> resident_after_;
  ArenaVector<Candidate> candidates_;
};

}  // namespace aco::spill
