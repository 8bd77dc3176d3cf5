#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "compiler/ir/register.h"

namespace aco::hazards {

/// For each register of a bank, how many ticks ago it was marked. Ages stop growing at `Horizon`.
template <unsigned Size, unsigned Horizon>
class RegisterAges {
public:
  /// Whether any register is younger than the horizon.
  bool any() const { return now_ - newest_ < Horizon; }

  unsigned youngest(RegRange range) const {
    unsigned stamp = stamps_[range.first.number()];
    for (unsigned i = 1, dwords = range.dwords(); i < dwords; ++i)
      stamp = std::max<unsigned>(stamp, stamps_[range.first.number() + i]);
    return std::min(now_ - stamp, Horizon);
  }

  void mark(RegRange range) {
    const unsigned first = range.first.number();
    const auto stamp = static_cast<uint8_t>(now_);
    newest_ = now_;
    stamps_[first] = stamp;
    for (unsigned i = 1, dwords = range.dwords(); i < dwords; ++i)
      stamps_[first + i] = stamp;
  }

  void tick(unsigned ticks = 1) {
    now_ += ticks;
    if (now_ > UINT8_MAX) rewind();
  }
  void clear() {
    if (any()) tick(Horizon);
  }

  bool join(const RegisterAges& other) {
    if (!other.any()) return false;
    rewind();
    const auto shift = static_cast<uint8_t>(other.now_ - Horizon);
    const std::array<uint8_t, Size> incoming = other.stamps_;  // A copy cannot alias, so the loop is vectorised.
    uint8_t growth = 0;
    for (unsigned i = 0; i < Size; ++i) {
      const uint8_t stamp = std::max(stamps_[i], lowered(incoming[i], shift));
      growth |= stamp ^ stamps_[i];
      stamps_[i] = stamp;
    }
    newest_ = std::max(newest_, other.newest_ - shift);
    return growth != 0;
  }

private:
  static uint8_t lowered(uint8_t stamp, uint8_t shift) { return std::max(stamp, shift) - shift; }

  /// Sets the clock back to the horizon, so that a stamp of 0 means old.
  [[gnu::noinline]] void rewind() {
    const auto shift = static_cast<uint8_t>(now_ - Horizon);
    for (uint8_t& stamp : stamps_)
      stamp = lowered(stamp, shift);
    newest_ = lowered(static_cast<uint8_t>(newest_), shift);
    now_ = Horizon;
  }

  std::array<uint8_t, Size> stamps_{};
  unsigned now_ = Horizon;
  unsigned newest_ = 0;
};

}  // namespace aco::hazards
