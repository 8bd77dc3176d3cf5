#pragma once

#include <span>

#include "compiler/analysis/dominators.h"

namespace aco {

/// Finds what is live where back edges lead, in a range of blocks that no back edge leaves or enters. One walk serves
/// one range after another.
class LiveRangeWalk {
public:
  LiveRangeWalk(const Program& program, Arena& arena);

  void note_definition(TempId value, BlockId block) { origins_[value].block = block; }
  /// The block needs the value at its start, unless it defines it.
  void note_use(TempId value, BlockId block) {
    Origin& origin = origins_[value];
    if (origin.block == block || uses_[origin.last_use].block == block) return;
    if (origin.last_use == 0) values_[static_cast<unsigned>(cfg_of(program_.class_of(value)))].push_back(value);
    uses_.push_back({block, std::exchange(origin.last_use, uses_.size())});
  }

  /// Takes the uses on one CFG that were noted since the last call, and returns a list for each block from `first` to
  /// `last`: what is live at its start if a back edge of that CFG leads there, else nothing.
  std::span<const ArenaVector<TempId>> solve(Cfg cfg, BlockId first, BlockId last);

private:
  struct Use {
    BlockId block;
    uint32_t next;
  };
  struct Origin {
    BlockId block;
    uint32_t last_use = 0;  // In `uses_`, whose first entry ends every chain.
  };
  /// A bit for each value of a batch.
  static constexpr size_t batch_size = 64;
  struct Masks {
    uint64_t defined = 0;
    uint64_t live = 0;
    uint64_t news = 0;  // Live, and not yet passed on to the predecessors.
  };

  void walk(std::span<const TempId> batch, Cfg cfg, BlockId first);

  const Program& program_;
  Arena& arena_;
  IdTable<TempId, Origin> origins_;
  IdTable<BlockId, Masks> masks_;
  ArenaVector<Use> uses_;
  ArenaVector<TempId> values_[2];  // Those with uses, for each CFG.
  BlockList reached_;              // By the last batch.
};

}  // namespace aco
