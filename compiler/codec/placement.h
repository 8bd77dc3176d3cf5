// Where the blocks of a program lie in its code. Padding is never an instruction of the IR: it follows from the
// blocks' lengths, so `layout` and `emit` agree on it, and text that is read back gets it only once.
#pragma once

#include <cstdint>

#include "compiler/ir/program.h"

namespace aco {

inline constexpr unsigned cache_line_dwords = 16;

/// A loop with no loop inside: the blocks from `header` to `last`.
struct InnermostLoop {
  BlockId header;
  BlockId last;
  /// How many cache lines it takes if it starts on one.
  uint32_t cache_lines;
};

struct Placement {
  /// In dwords, where each block's first instruction starts. Any gap before it is filled with `s_nop`.
  IdTable<BlockId, uint32_t> offsets;
  /// The length of the code, with its padding.
  uint32_t dwords;
  /// In program order.
  ArenaVector<InnermostLoop> loops;
};

/// Whether a loop of this length runs under a prefetch mode of its own.
constexpr bool changes_prefetch_mode(const InnermostLoop& loop, const Target& target) {
  return target.has(Feature::PrefetchModes) && (loop.cache_lines == 2 || loop.cache_lines == 3);
}

/// The length of each block's instructions, in dwords.
IdTable<BlockId, uint32_t> measure_blocks(const Program& program, Arena& scratch);

/// Lays blocks of these lengths end to end. A block that a ray-tracing shader resumes at starts on a cache line. So
/// does an innermost loop, where that saves a line and the loop fits one line, changes the prefetch mode, or needs
/// fewer than eight dwords of padding.
Placement place_blocks(const Program& program, const IdTable<BlockId, uint32_t>& lengths, Arena& scratch);

inline Placement place_blocks(const Program& program, Arena& scratch) {
  return place_blocks(program, measure_blocks(program, scratch), scratch);
}

}  // namespace aco
