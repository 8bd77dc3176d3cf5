#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

namespace aco {

/// A set of the numbers below `Size`, with quick operations on ranges.
template <unsigned Size>
class BitSet {
public:
  constexpr bool test(unsigned bit) const { return (words_[bit / 64] >> (bit % 64) & 1) != 0; }
  constexpr void set(unsigned bit) { words_[bit / 64] |= uint64_t{1} << (bit % 64); }
  constexpr void reset(unsigned bit) { words_[bit / 64] &= ~(uint64_t{1} << (bit % 64)); }

  constexpr bool test_any(unsigned first, unsigned count) const {
    uint64_t found = 0;
    for_each_word(first, count, [&](unsigned word, uint64_t mask) { found |= words_[word] & mask; });
    return found != 0;
  }
  constexpr void set(unsigned first, unsigned count) {
    for_each_word(first, count, [&](unsigned word, uint64_t mask) { words_[word] |= mask; });
  }
  constexpr void reset(unsigned first, unsigned count) {
    for_each_word(first, count, [&](unsigned word, uint64_t mask) { words_[word] &= ~mask; });
  }
  constexpr void clear() { words_ = {}; }

  constexpr bool any() const {
    uint64_t found = 0;
    for (uint64_t word : words_)
      found |= word;
    return found != 0;
  }
  constexpr unsigned count() const {
    unsigned total = 0;
    for (uint64_t word : words_)
      total += std::popcount(word);
    return total;
  }

  /// The lowest number from `first` on that is not a member. It may be `Size` or more.
  constexpr unsigned next_absent(unsigned first) const {
    for (; first < Size; first = first / 64 * 64 + 64)
      if (const uint64_t rest = ~words_[first / 64] >> (first % 64)) return first + std::countr_zero(rest);
    return first;
  }

  /// Calls `visit` with each member, in rising order.
  template <typename Visitor>
  constexpr void for_each(Visitor visit) const {
    for (unsigned i = 0; i < word_count; ++i)
      for (uint64_t rest = words_[i]; rest; rest &= rest - 1)
        visit(i * 64 + std::countr_zero(rest));
  }

  constexpr BitSet& operator|=(const BitSet& other) {
    for (unsigned i = 0; i < word_count; ++i)
      words_[i] |= other.words_[i];
    return *this;
  }
  constexpr BitSet& operator&=(const BitSet& other) {
    for (unsigned i = 0; i < word_count; ++i)
      words_[i] &= other.words_[i];
    return *this;
  }
  constexpr BitSet& operator-=(const BitSet& other) {
    for (unsigned i = 0; i < word_count; ++i)
      words_[i] &= ~other.words_[i];
    return *this;
  }
  friend constexpr BitSet operator|(BitSet a, const BitSet& b) { return a |= b; }
  friend constexpr BitSet operator&(BitSet a, const BitSet& b) { return a &= b; }
  friend constexpr BitSet operator-(BitSet a, const BitSet& b) { return a -= b; }
  constexpr bool operator==(const BitSet&) const = default;

private:
  static constexpr unsigned word_count = (Size + 63) / 64;

  template <typename Visitor>
  static constexpr void for_each_word(unsigned first, unsigned count, Visitor visit) {
    // Nearly every range lies in one word.
    if (count - 1 < 64 - first % 64) [[likely]]
      return visit(first / 64, ~uint64_t{0} >> (64 - count) << (first % 64));
    while (count) {
      const unsigned taken = std::min(count, 64 - first % 64);
      visit(first / 64, ~uint64_t{0} >> (64 - taken) << (first % 64));
      first += taken;
      count -= taken;
    }
  }

  std::array<uint64_t, word_count> words_{};
};

}  // namespace aco
