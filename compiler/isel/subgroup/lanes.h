// Lane numbers, and moves of a dword between lanes.
#pragma once

#include <array>

#include "compiler/isel/emitter.h"

namespace aco::isel {

/// `addend` plus the number of bits of `mask` below each lane. The mask has one or two dwords, or is exec.
Operand count_lanes_below(Emitter& emitter, Operand mask, Operand addend = Operand::constant(0));
Operand lane_number(Emitter& emitter);
Operand first_active_lane(Emitter& emitter);
/// The mask of as many lanes as the seven bits of `word` from `first_bit` say, which is at most all of them.
Operand lowest_lanes(Emitter& emitter, Operand word, unsigned first_bit);

/// These take a uniform lane.
Operand read_lane(Emitter& emitter, Operand dword, Operand lane);
Operand write_lane(Emitter& emitter, Operand dword, Operand value, Operand lane);

/// Reads, in each lane, the lane that a VGPR names. The address is computed once for any number of dwords.
class Shuffle {
public:
  Shuffle(Emitter& emitter, Operand lane);
  Operand read(Operand dword) const;

private:
  Emitter& emitter_;
  Opcode opcode_;
  Operand address_;
  Operand same_half_;
};

/// For each lane, the one that it reads.
using LanePattern = std::array<uint8_t, 64>;

/// One instruction that moves a dword by a pattern, if the target has any.
class FixedMove {
public:
  /// Unless `may_read_inactive`, an inactive lane reads as 0.
  FixedMove(Emitter& emitter, const LanePattern& pattern, bool may_read_inactive);
  bool exists() const { return kind_ != Kind::None; }
  Operand read(Operand dword) const;

private:
  enum class Kind : uint8_t { None, Copy, Dpp16, Dpp8, WithinRows, AcrossRows, AcrossHalves, Swizzle };

  template <typename Rule>
  bool take_if(Kind kind, uint64_t control, Rule source_of);
  bool take_if_repeats(Kind kind, unsigned group, unsigned across = 0, uint64_t prefix = 0);
  bool take_row_control();
  bool take_swizzle();

  Emitter& emitter_;
  LanePattern pattern_;
  bool fetches_inactive_;
  Kind kind_ = Kind::None;
  uint64_t control_ = 0;
};

}  // namespace aco::isel
