#pragma once

#include <cstdint>
#include <vector>

#include "compiler/ir/fields.h"
#include "compiler/support/id.h"

namespace aco {

/// A literal that the loader fills in: the result of a `p_load_symbol`.
struct Relocation {
  uint32_t offset;  ///< In bytes.
  uint32_t symbol;
};

/// What the `emit` pass makes.
struct Binary {
  /// The code, five `s_code_end` words, and the constant data padded to a whole word.
  std::vector<uint32_t> words;
  /// The code alone.
  uint32_t code_bytes = 0;
  /// Where each block's first instruction starts, in bytes. Any gap before it is filled with `s_nop`.
  IdVector<BlockId, uint32_t> block_offsets;
  std::vector<Relocation> relocations;
};

}  // namespace aco
