#pragma once

#include <cstdint>
#include <iterator>

namespace aco::gen {

/// SplitMix64 (Steele, Lea and Flood). The standard distributions would give other programs with another library.
class Random {
public:
  explicit Random(uint64_t seed) : state_(seed) { state_ = next(); }

  uint64_t next() {
    state_ += 0x9e3779b97f4a7c15;
    uint64_t bits = (state_ ^ state_ >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
  }
  unsigned below(size_t count) { return static_cast<unsigned>(next() % count); }
  unsigned between(unsigned least, unsigned most) { return least + below(size_t{most} - least + 1); }
  bool percent(unsigned chance) { return below(100) < chance; }
  template <typename List>
  const auto& pick(const List& list) {
    return list[below(std::size(list))];
  }

private:
  uint64_t state_;
};

}  // namespace aco::gen
