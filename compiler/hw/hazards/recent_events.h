#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "compiler/support/arena_vector.h"

namespace aco::hazards {

/// Events that matter for a few ticks of some clock. Each has a kind and a subject, which is most often a register.
/// `Kind` is an enumeration that ends with `Count`.
template <typename Kind>
class RecentEvents {
public:
  explicit RecentEvents(Arena& arena) : events_(arena) {}

  void tick(unsigned ticks = 1) { now_ += ticks; }

  void record(Kind kind, unsigned subject, unsigned lifetime) {
    if (events_.size() == events_.capacity()) make_room();
    events_.push_back({now_ + lifetime, static_cast<uint16_t>(subject), kind});
    extend(kind, now_ + lifetime);
    any_end_ = std::max(any_end_, now_ + lifetime);
  }

  bool is_open(Kind kind) const { return last_end_[static_cast<size_t>(kind)] > now_; }
  /// False proves that there is no live event.
  bool may_be_open() const { return any_end_ > now_; }
  unsigned longest_remaining() const { return left(std::ranges::max(last_end_)); }

  /// Calls `visit(subject, remaining ticks)` for each live event of this kind.
  template <typename Visitor>
  void for_each(Kind kind, Visitor visit) const {
    for (const Event& event : events_)
      if (event.kind == kind && event.end > now_) visit(event.subject, event.end - now_);
  }

  /// Ends the events of this kind whose subjects match.
  template <typename Predicate>
  void forget(Kind kind, Predicate matches) {
    if (!is_open(kind)) return;
    last_end_[static_cast<size_t>(kind)] = 0;
    for (Event& event : events_) {
      if (event.kind != kind) continue;
      if (matches(event.subject)) event.end = 0;
      extend(kind, event.end);
    }
  }
  void forget(Kind kind) {
    forget(kind, [](unsigned /*subject*/) { return true; });
  }
  void relabel(Kind from, Kind to) {
    if (!is_open(from)) return;
    for (Event& event : events_)
      if (event.kind == from) event.kind = to;
    extend(to, std::exchange(last_end_[static_cast<size_t>(from)], 0));
  }
  void clear() {
    if (!may_be_open()) return;
    any_end_ = 0;
    events_.clear();
    last_end_ = {};
  }

  bool join(const RecentEvents& other) {
    if (!other.may_be_open()) return false;
    bool changed = false;
    for (const Event& incoming : other.events_) {
      const unsigned lifetime = other.left(incoming.end);
      const auto covers = [&](const Event& event) {
        return event.subject == incoming.subject && event.kind == incoming.kind && event.end >= now_ + lifetime;
      };
      if (lifetime == 0 || std::ranges::any_of(events_, covers)) continue;
      record(incoming.kind, incoming.subject, lifetime);
      changed = true;
    }
    return changed;
  }

private:
  struct Event {
    uint32_t end;
    uint16_t subject;
    Kind kind;
  };

  unsigned left(uint32_t end) const { return end > now_ ? end - now_ : 0; }
  void extend(Kind kind, uint32_t end) {
    uint32_t& last = last_end_[static_cast<size_t>(kind)];
    last = std::max(last, end);
  }
  [[gnu::noinline]] void make_room() {
    erase_if(events_, [&](const Event& event) { return event.end <= now_; });
    events_.reserve(std::max<size_t>(24, 2 * events_.size()));
  }

  ArenaVector<Event> events_;
  std::array<uint32_t, static_cast<size_t>(Kind::Count)> last_end_{};
  uint32_t any_end_ = 0;
  uint32_t now_ = 0;
};

}  // namespace aco::hazards
