#pragma once

#include <array>

#include "emulator/dense_map.h"
#include "emulator/inputs.h"

namespace aco::emulator {

/// What a run has written, over what its inputs hold. Addresses are in bytes and need no alignment.
class Memory {
public:
  Memory(const Program& program, Inputs& inputs) : constant_data_(&program.constant_data), inputs_(&inputs) {}

  /// 1 to 4 bytes, zero-extended. A dword that comes from the inputs gets `origin`.
  Dword load(Space space, uint64_t address, unsigned bytes, Origin origin) const;
  void store(Space space, uint64_t address, unsigned bytes, Dword value);

private:
  struct Cell {
    Dword value;
    uint32_t written = 0;
  };
  /// Neighbouring dwords are mostly used together, so they share an entry.
  static constexpr unsigned line_dwords = 8;
  using Line = std::array<Cell, line_dwords>;

  Dword dword_at(Space space, uint64_t address, Origin origin) const;
  Dword initial(Space space, uint64_t address, Origin origin) const;

  const std::vector<uint8_t>* constant_data_;
  Inputs* inputs_;
  std::array<DenseMap<uint64_t, Line>, space_count> lines_;
};

/// Calls `visit(address of a dword, bits of the value moved to their place there, mask of those bits)` for each of the
/// one or two dwords that a store touches.
template <typename Visitor>
void for_each_stored_dword(uint64_t address, unsigned bytes, Dword value, Visitor visit) {
  const unsigned first = address % 4 * 8;
  const uint64_t mask = low_bits(8 * bytes) << first;
  const Qword moved{uint64_t{value.bits} << first, uint64_t{value.undefined} << first};
  visit(address & ~uint64_t{3}, first ? moved.dword(0) : value, static_cast<uint32_t>(mask));
  if (mask >> 32) visit((address & ~uint64_t{3}) + 4, moved.dword(1), static_cast<uint32_t>(mask >> 32));
}

}  // namespace aco::emulator
