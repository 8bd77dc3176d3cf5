#include "compiler/hw/waitcnt/scoreboard.h"

#include <algorithm>

namespace aco::waitcnt {

void Scoreboard::advance(Counter counter, Stream stream) {
  if (entries_.empty()) return;
  // The limit itself means "do not wait", so the weakest real wait is one less.
  const unsigned most = counter_limit(counter, level_) - 1;
  for (Entry& entry : entries_)
    entry.followers += entry.operation.counter == counter && entry.operation.stream == stream && entry.followers < most;
}

void Scoreboard::add(Operation operation) {
  for (Entry& entry : entries_) {
    if (entry.operation == operation) {
      entry.followers = 0;
      return;
    }
  }
  if (entries_.capacity() == 0) entries_.reserve(16);
  entries_.push_back({operation, 0});
  summarise(operation);
}

void Scoreboard::retire(const WaitCounts& counts) {
  const auto is_finished = [&](const Entry& entry) { return counts[entry.operation.counter] <= proving_count(entry); };
  if (erase_if(entries_, is_finished) == 0) return;
  clear_summary();
  for (const Entry& entry : entries_)
    summarise(entry.operation);
}

void Scoreboard::clear() {
  entries_.clear();
  clear_summary();
}

bool Scoreboard::join(const Scoreboard& other) {
  bool changed = false;
  const size_t size = entries_.size();
  // Both lists are mostly in the order of issue, so each search starts where the last one ended.
  size_t cursor = 0;
  for (const Entry& incoming : other.entries_) {
    const bool is_new = incoming.operation.dwords != 0 && !used_.test(incoming.operation.first_register);
    size_t tried = is_new ? size : 0;
    for (; tried < size && entries_[cursor].operation != incoming.operation; ++tried)
      cursor = cursor + 1 == size ? 0 : cursor + 1;
    if (tried == size) {
      entries_.push_back(incoming);
      summarise(incoming.operation);
      changed = true;
    } else if (incoming.followers < entries_[cursor].followers) {
      entries_[cursor].followers = incoming.followers;
      changed = true;
    }
  }
  return changed;
}

void Scoreboard::clear_summary() {
  written_.clear();
  used_.clear();
  effects_ = {};
  disordered_ = {};
}

inline void Scoreboard::summarise(const Operation& operation) {
  effects_ |= operation.effects;
  used_.set(operation.first_register, operation.dwords);
  if (operation.has(Effect::WritesRegisters)) written_.set(operation.first_register, operation.dwords);
  if (operation.has(Effect::BreaksOrder)) disordered_ |= operation.counter;
}

}  // namespace aco::waitcnt
