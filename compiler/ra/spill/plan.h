// What one round of spilling has decided. A value is a temporary of the input; it is resident while it is in registers.
#pragma once

#include <span>

#include "compiler/analysis/edge_numbers.h"
#include "compiler/analysis/liveness.h"
#include "compiler/analysis/loops.h"
#include "compiler/ra/spill/bank.h"

namespace aco::spill {

/// Something that happens to a value before the instruction at `position`.
struct Event {
  uint32_t position;
  TempId value;
};

/// An edge's part of a phi whose result is not resident: the source goes to the result's slot.
struct SlotCopy {
  TempId result;
  Operand source;
  bool is_resident;
};

struct BlockPlan {
  /// The resident values after the phis, and at the end.
  std::span<const TempId> entry;
  std::span<const TempId> exit;
  /// Each is sorted by position. An eviction takes no code: a value is stored once, however often it is evicted.
  std::span<const Event> evictions;
  std::span<const Event> stores;
  std::span<const Event> reloads;
  /// The code for the edges that leave the block, and its position.
  std::span<const SlotCopy> edge_copies;
  std::span<const TempId> edge_reloads;
  uint32_t tail = 0;
};

struct ValuePlan {
  static constexpr uint32_t no_slot = UINT32_MAX;

  /// Its definition, if repeating that is cheaper than a reload.
  const Instruction* recipe = nullptr;
  BlockId home;
  /// The first dword of its slot.
  uint32_t slot = no_slot;
  bool is_spilled_phi = false;
  /// Spill code may give it new names.
  bool is_renamed = false;
};

struct Plan {
  Plan(Program& program, Bank bank, Arena& arena)
      : program(program),
        bank(bank),
        arena(arena),
        edges(program, arena),
        depths(loop_depths(program, arena)),
        blocks(arena, program.blocks.size()),
        values(arena, program.temp_count()) {}

  /// A copy that lasts as long as the plan.
  template <typename T>
  std::span<const T> keep(const ArenaVector<T>& list) {
    const std::span<T> copy = arena.make_array<T>(list.size());
    std::ranges::copy(list, copy.begin());
    return copy;
  }

  Program& program;
  Bank bank;
  Arena& arena;
  EdgeNumbers edges;
  IdTable<BlockId, uint32_t> depths;
  IdTable<BlockId, BlockPlan> blocks;
  IdTable<TempId, ValuePlan> values;
};

}  // namespace aco::spill
