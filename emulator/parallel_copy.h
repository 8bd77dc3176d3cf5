#pragma once

#include <vector>

#include "emulator/wave.h"

namespace aco::emulator {

/// Copies that all read before any writes.
class ParallelCopy {
public:
  /// Vector results are written in `lanes`, and linear ones in all. A scalar result reads the first of `lanes`.
  ParallelCopy(Wave& wave, LaneMask lanes) : wave_(wave), lanes_(lanes) {}

  /// The offsets are in bytes from the start of each value.
  void add(Definition to, unsigned to_offset, Operand from, unsigned from_offset, unsigned bytes);
  void add(Definition to, Operand from) { add(to, 0, from, 0, to.bytes()); }
  void commit();

private:
  struct Piece {
    Definition to;
    unsigned offset;
    unsigned bytes;
    LaneMask lanes;
    size_t first_value;
  };

  Wave& wave_;
  LaneMask lanes_;
  std::vector<Piece> pieces_;
  std::vector<Dword> values_;
};

}  // namespace aco::emulator
