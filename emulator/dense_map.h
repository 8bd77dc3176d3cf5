#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

namespace aco::emulator {

/// Spreads numbers, such as the addresses of neighbouring dwords, over the upper bits of a hash.
struct NumberHash {
  uint64_t operator()(uint64_t number) const { return (number ^ number >> 29) * 0x9e3779b97f4a7c15; }
};

/// A hash map that only grows. Its entries lie in one array, in the order of their insertion, and an open-addressed
/// table indexes them. An insertion invalidates references.
template <typename Key, typename Value, typename Hash = NumberHash>
class DenseMap {
public:
  using Entry = std::pair<Key, Value>;

  const Entry* begin() const { return entries_.data(); }
  const Entry* end() const { return entries_.data() + entries_.size(); }
  size_t size() const { return entries_.size(); }
  bool empty() const { return entries_.empty(); }

  /// `end()` if there is none.
  const Entry* find(const Key& key) const {
    const uint32_t number = empty() ? 0 : slots_[place_of(key, hash_of(key))].number;
    return number ? begin() + (number - 1) : end();
  }
  bool contains(const Key& key) const { return find(key) != end(); }

  /// The key's entry, and whether it is new and so has `value`.
  std::pair<Entry*, bool> try_emplace(const Key& key, const Value& value = {}) {
    if (2 * entries_.size() >= slots_.size()) grow();
    const uint32_t hash = hash_of(key);
    Slot& slot = slots_[place_of(key, hash)];
    if (slot.number) return {entries_.data() + (slot.number - 1), false};
    slot = {hash, static_cast<uint32_t>(entries_.size() + 1)};
    return {&entries_.emplace_back(key, value), true};
  }
  Value& operator[](const Key& key) { return try_emplace(key).first->second; }

private:
  struct Slot {
    uint32_t hash = 0;
    /// Of the entry, counted from 1. 0 in a free slot.
    uint32_t number = 0;
  };

  static uint32_t hash_of(const Key& key) { return static_cast<uint32_t>(Hash()(key) >> 32); }

  /// Slots are roughly in the order of their hashes, so growing sweeps both tables from front to back.
  size_t home_of(uint32_t hash) const { return uint64_t{hash} * slots_.size() >> 32; }
  size_t after(size_t place) const { return (place + 1) & (slots_.size() - 1); }

  /// The key's slot, or the free one that it would take.
  size_t place_of(const Key& key, uint32_t hash) const {
    for (size_t place = home_of(hash);; place = after(place)) {
      const Slot slot = slots_[place];
      if (!slot.number || (slot.hash == hash && entries_[slot.number - 1].first == key)) return place;
    }
  }

  void grow() {
    constexpr size_t first_size = 256;
    const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(std::max(first_size, 4 * slots_.size())));
    entries_.reserve(slots_.size() / 2);
    for (const Slot slot : old) {
      if (!slot.number) continue;
      size_t place = home_of(slot.hash);
      while (slots_[place].number)
        place = after(place);
      slots_[place] = slot;
    }
  }

  std::vector<Entry> entries_;
  std::vector<Slot> slots_;
};

}  // namespace aco::emulator
