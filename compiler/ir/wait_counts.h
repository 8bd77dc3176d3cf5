// The meaning of the immediates of wait instructions.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "compiler/ir/instruction.h"

namespace aco {

/// gfx12 calls `Vm` load, `Vs` store and `Lgkm` ds, and alone has the last three.
enum class Counter : uint8_t { Exp, Lgkm, Vm, Vs, Sample, Bvh, Km };
inline constexpr unsigned counter_count = 7;

/// The highest count that a counter's field holds, which means "do not wait". 0 if the target lacks the counter.
unsigned counter_limit(Counter counter, Level level);

/// For each counter, how many operations may remain.
class WaitCounts {
public:
  static constexpr uint8_t no_wait = 0xff;

  uint8_t& operator[](Counter counter) { return counts_[static_cast<unsigned>(counter)]; }
  uint8_t operator[](Counter counter) const { return counts_[static_cast<unsigned>(counter)]; }
  bool empty() const { return *this == WaitCounts(); }
  bool operator==(const WaitCounts& other) const {
    return std::bit_cast<uint64_t>(counts_) == std::bit_cast<uint64_t>(other.counts_);
  }

  /// Keeps the stricter wait.
  void require(Counter counter, unsigned count) {
    if (count < (*this)[counter]) (*this)[counter] = static_cast<uint8_t>(count);
  }
  void require(const WaitCounts& other) {
    const auto others = other.counts_;
    for (size_t i = 0; i < counts_.size(); ++i)
      counts_[i] = std::min(counts_[i], others[i]);
  }

  /// Whether the opcode is one of the `s_waitcnt*` and `s_wait_*cnt` instructions that wait on counters.
  static bool is_wait(Opcode opcode);
  static WaitCounts decode(Opcode opcode, uint16_t immediate, Level level);
  /// The immediate for `opcode`. Counters that it cannot wait on are left out.
  uint16_t encode(Opcode opcode, Level level) const;

private:
  // With a spare byte, all the counts are one word.
  std::array<uint8_t, counter_count + 1> counts_{no_wait, no_wait, no_wait, no_wait,
                                                 no_wait, no_wait, no_wait, no_wait};
};

/// A field of `s_waitcnt_depctr`. All ones does not wait, so immediates combine by AND.
struct DepctrField {
  uint8_t shift;
  uint8_t width;

  constexpr unsigned limit() const { return (1U << width) - 1; }
  constexpr unsigned read(uint16_t immediate) const { return immediate >> shift & limit(); }
  /// The immediate that waits for this field alone.
  constexpr uint16_t wait_for(unsigned count) const {
    return static_cast<uint16_t>(~(limit() << shift) | count << shift);
  }
};

namespace depctr {
inline constexpr uint16_t no_wait = 0xffff;
inline constexpr DepctrField va_vdst{12, 4};
inline constexpr DepctrField va_sdst{9, 3};
inline constexpr DepctrField va_ssrc{8, 1};
inline constexpr DepctrField hold_cnt{7, 1};
inline constexpr DepctrField vm_vsrc{2, 3};
inline constexpr DepctrField va_vcc{1, 1};
inline constexpr DepctrField sa_sdst{0, 1};
}  // namespace depctr

}  // namespace aco
