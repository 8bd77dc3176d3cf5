// A slot is in use on every path from its store to a read. Time counts the instructions in the order of the text, so
// that is a list of segments. A spilled phi shares one slot with the sources whose segments it does not meet, which
// makes its copies vanish. A linear scan then gives each such group the lowest slot that is free from its first moment
// to its last.
#include "compiler/ra/spill/slots.h"

#include <bit>
#include <numeric>
#include <set>
#include <tuple>
#include <utility>

namespace aco::spill {
namespace {

/// From `first` to `last`, both included, the slot holds `content`.
struct Segment {
  uint32_t first;
  uint32_t last;
  TempId content;

  bool operator<(const Segment& other) const { return std::tie(last, first) < std::tie(other.last, other.first); }
};

/// When a slot is in use. Only one that may be shared needs its segments: for the others the whole extent is enough.
class Life {
public:
  uint32_t first() const { return first_; }
  uint32_t last() const { return last_; }
  size_t size() const { return segments_.size(); }
  void keep_segments() { keeps_segments_ = true; }

  /// Joins the segment with those of its content that it touches.
  void add(Segment segment) {
    first_ = std::min(first_, segment.first);
    last_ = std::max(last_, segment.last);
    if (!keeps_segments_) return;
    auto other = first_to_reach(std::max(segment.first, 1U) - 1);
    while (other != segments_.end() && other->first <= segment.last + 1) {
      if (other->content != segment.content) {
        ++other;
        continue;
      }
      segment.first = std::min(segment.first, other->first);
      segment.last = std::max(segment.last, other->last);
      other = segments_.erase(other);
    }
    segments_.insert(other, segment);
  }

  void take_in(Life& shorter) {
    for (const Segment segment : std::exchange(shorter.segments_, {}))
      add(segment);
  }

  bool conflicts_with(const Life& shorter) const {
    for (const Segment segment : shorter.segments_)
      for (auto other = first_to_reach(segment.first); other != segments_.end() && other->first <= segment.last;
           ++other)
        if (other->content != segment.content) return true;
    return false;
  }

private:
  using Segments = std::multiset<Segment>;

  Segments::const_iterator first_to_reach(uint32_t time) const { return segments_.lower_bound({0, time, {}}); }

  uint32_t first_ = UINT32_MAX;
  uint32_t last_ = 0;
  bool keeps_segments_ = false;
  Segments segments_;
};

/// The dwords that are taken.
class SlotMap {
public:
  SlotMap(uint32_t row, Arena& arena) : row_(row), words_(arena) {}

  uint32_t size() const { return size_; }

  uint32_t take(uint32_t dwords) {
    uint32_t first = next_free(lowest_[dwords]);
    for (uint32_t length = 0; length < dwords;) {
      if (is_taken(first + length) || (length && (first + length) % row_ == 0)) {
        first = next_free(first + length);
        length = 0;
      } else {
        ++length;
      }
    }
    size_ = std::max(size_, first + dwords);
    words_.resize(divide_rounding_up(size_, 64));
    flip(first, dwords);
    lowest_[dwords] = first + dwords;
    return first;
  }

  void give_back(uint32_t first, uint32_t dwords) {
    flip(first, dwords);
    for (uint32_t wanted = 1; wanted < lowest_.size(); ++wanted)
      lowest_[wanted] = std::min(lowest_[wanted], first - std::min(first, wanted - 1));
  }

private:
  bool is_taken(uint32_t dword) const { return dword < size_ && (words_[dword / 64] >> dword % 64 & 1) != 0; }

  uint32_t next_free(uint32_t dword) const {
    for (; dword / 64 < words_.size(); dword = round_down(dword, 64) + 64)
      if (const uint64_t rest = ~words_[dword / 64] >> dword % 64) return dword + std::countr_zero(rest);
    return dword;
  }

  void flip(uint32_t first, uint32_t dwords) {
    for (uint32_t dword = first; dword < first + dwords; ++dword)
      words_[dword / 64] ^= uint64_t{1} << dword % 64;
  }

  uint32_t row_;
  uint32_t size_ = 0;
  ArenaVector<uint64_t> words_;
  std::array<uint32_t, RegClass::max_size + 1> lowest_{};  // No gap of so many dwords starts below this.
};

class SlotAssigner {
public:
  SlotAssigner(Plan& plan, std::span<const StoredValue> stored)
      : plan_(plan),
        stored_(stored),
        starts_(plan.arena, plan.blocks.size() + 1),
        visits_(plan.arena, plan.blocks.size()),
        numbers_(plan.arena, plan.values.size(), none),
        leaders_(plan.arena.make_array<uint32_t>(stored.size())),
        lives_(stored.size()),
        visited_(plan.arena) {
    for (const Block& block : plan.program.blocks)
      starts_[BlockId(block.id.index() + 1)] = starts_[block.id] + static_cast<uint32_t>(block.instructions.size()) + 1;
    std::iota(leaders_.begin(), leaders_.end(), 0);
  }

  uint32_t run(uint32_t row) {
    for (uint32_t number = 0; number < stored_.size(); ++number)
      numbers_[stored_[number].value] = number;
    for_each_copy([&](BlockId block, const SlotCopy& copy) {
      const uint32_t source = number_of(copy.source);
      if (source != none) lives_[source].keep_segments();
      Life& life = lives_[numbers_[copy.result]];
      life.keep_segments();
      life.add({starts_[block] + plan_.blocks[block].tail, end_of(block),
                source == none ? copy.result : copy.source.temp()});
    });
    for (uint32_t number = 0; number < stored_.size(); ++number)
      trace_life(stored_[number], lives_[number]);
    // A copy within a loop costs the most, so it has the first choice.
    for (const bool in_loops : {true, false}) {
      for_each_copy([&](BlockId block, const SlotCopy& copy) {
        if ((plan_.depths[block] != 0) == in_loops && number_of(copy.source) != none)
          try_to_unite(leader_of(numbers_[copy.result]), leader_of(number_of(copy.source)));
      });
    }
    return scan(row);
  }

private:
  static constexpr uint32_t none = UINT32_MAX;

  struct Visit {
    TempId value;
    uint32_t last = 0;
  };

  uint32_t end_of(BlockId block) const { return starts_[BlockId(block.index() + 1)] - 1; }
  uint32_t number_of(Operand source) const { return source.is_temp() ? numbers_[source.temp()] : none; }
  uint32_t dwords_of(uint32_t number) const { return plan_.program.class_of(stored_[number].value).dwords(); }

  template <typename Visitor>
  void for_each_copy(Visitor visit) const {
    for (const Block& block : plan_.program.blocks)
      for (const SlotCopy& copy : plan_.blocks[block.id].edge_copies)
        visit(block.id, copy);
  }

  /// Walks up the CFG from the reads to the store.
  void trace_life(const StoredValue& stored, Life& life) {
    visited_.clear();
    const auto reach = [&](BlockId block, uint32_t time) {
      Visit& visit = visits_[block];
      if (visit.value != stored.value) {
        visit = {stored.value, time};
        visited_.push_back(block);
      }
      visit.last = std::max(visit.last, time);
    };
    const uint32_t store_time = starts_[stored.store.block] + stored.store.position;
    reach(stored.store.block, store_time);
    for (const Point read : stored.reads)
      reach(read.block, starts_[read.block] + read.position);
    for (size_t i = 1; i < visited_.size(); ++i)
      for (const BlockId pred : predecessors(plan_.program.blocks[visited_[i]], plan_.bank.cfg()))
        reach(pred, end_of(pred));

    for (const BlockId block : visited_)
      life.add({block == stored.store.block ? store_time : starts_[block], visits_[block].last, stored.value});
  }

  uint32_t leader_of(uint32_t number) {
    while (leaders_[number] != number)
      number = leaders_[number] = leaders_[leaders_[number]];
    return number;
  }

  void try_to_unite(uint32_t small, uint32_t large) {
    if (lives_[small].size() > lives_[large].size()) std::swap(small, large);
    if (small == large || lives_[large].conflicts_with(lives_[small])) return;
    lives_[large].take_in(lives_[small]);
    leaders_[small] = large;
  }

  uint32_t scan(uint32_t row) {
    // Each is a time and a group.
    ArenaVector<std::pair<uint32_t, uint32_t>> births(plan_.arena);
    ArenaVector<std::pair<uint32_t, uint32_t>> deaths(plan_.arena);
    for (uint32_t number = 0; number < stored_.size(); ++number) {
      if (leaders_[number] != number) continue;
      births.emplace_back(lives_[number].first(), number);
      deaths.emplace_back(lives_[number].last(), number);
    }
    std::ranges::sort(births);
    std::ranges::sort(deaths);

    const auto slot_of = [&](uint32_t number) -> uint32_t& { return plan_.values[stored_[number].value].slot; };
    SlotMap map(row, plan_.arena);
    auto death = deaths.begin();
    for (const auto& [time, number] : births) {
      for (; death->first < time; ++death)
        map.give_back(slot_of(death->second), dwords_of(death->second));
      slot_of(number) = map.take(dwords_of(number));
    }
    for (uint32_t number = 0; number < stored_.size(); ++number)
      slot_of(number) = slot_of(leader_of(number));
    return map.size();
  }

  Plan& plan_;
  std::span<const StoredValue> stored_;
  IdTable<BlockId, uint32_t> starts_;
  IdTable<BlockId, Visit> visits_;
  IdTable<TempId, uint32_t> numbers_;  // In `stored_`.
  std::span<uint32_t> leaders_;        // A union-find forest. A leader's life is that of its whole group.
  std::vector<Life> lives_;
  BlockList visited_;
};

}  // namespace

uint32_t assign_slots(Plan& plan, std::span<const StoredValue> stored, uint32_t row) {
  return SlotAssigner(plan, stored).run(row);
}

}  // namespace aco::spill
