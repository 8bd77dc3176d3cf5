// A lane that takes an exit must skip all that stands before its label.
//
// - To the end of the innermost loop, that is a break.
// - If one arm of an `if` always exits, what follows the `if` moves into the other arm, as far as the label.
// - Otherwise the exit sets a flag, and what follows is guarded by it. An exit through a loop also breaks.
//
// Every exit sets its flag at first. The flags that nothing tests are dropped at the end.
#include "compiler/spirv/exits.h"

#include <algorithm>
#include <set>
#include <utility>

namespace aco::spirv {
namespace {

using Labels = std::set<uint32_t>;
using Steps = std::vector<Step>;
using enum Step::Kind;

void append(Steps& steps, Steps& more) { std::ranges::move(more, std::back_inserter(steps)); }

struct LoopState {
  /// The labels from this one on are inside the loop.
  uint32_t end = 0;
  bool exists = false;
  /// Those beyond its end for which lanes break.
  Labels escapes;

  bool is_left_for(uint32_t label) const { return exists && label <= end; }
};

/// Writes the steps of one sequence.
class SequenceWriter {
public:
  SequenceWriter(Steps& steps, LoopState& loop) : steps_(steps), loop_(loop) {}

  /// Returns the labels that lanes at the end may be on their way to.
  Labels write(const Sequence& sequence) {
    push(sequence);
    while (!work_.empty()) {
      const Item& item = *work_.back();
      work_.pop_back();
      write(item);
    }
    while (!open_.empty())
      close();
    return pending_;
  }

private:
  /// An `if` in one of whose arms the sequence goes on. The lanes in the other are on their way to `labels`.
  struct OpenIf {
    Labels labels;
    Steps rest;
  };

  void push(const Sequence& sequence) {
    for (auto item = sequence.items.rbegin(); item != sequence.items.rend(); ++item)
      work_.push_back(&*item);
  }

  void write(const Item& item) {
    if (item.kind == Item::Kind::Label) return arrive(item.number);
    if (item.kind == Item::Kind::Open) return steps_.push_back({ClearFlag, item.number});
    const bool joins_others = item.kind == Item::Kind::Exit && pending_ == Labels{item.number};
    if (!pending_.empty() && !joins_others) {
      steps_.push_back({IfAnyFlag, 0, nullptr, {pending_.begin(), pending_.end()}});
      steps_.push_back({Else});
      open(std::exchange(pending_, {}), {});
    }
    switch (item.kind) {
    case Item::Kind::If: return write_if(item);
    case Item::Kind::Loop: return write_loop(item);
    case Item::Kind::Exit: return write_exit(item.number);
    default: return steps_.push_back({Block, item.number});
    }
  }

  void open(Labels labels, Steps rest) {
    for (const uint32_t label : labels)
      ++waiting_[label];
    open_.push_back({std::move(labels), std::move(rest)});
  }

  void close() {
    append(steps_, open_.back().rest);
    steps_.push_back({EndIf});
    for (const uint32_t label : open_.back().labels) {
      --waiting_[label];
      pending_.insert(label);
    }
    open_.pop_back();
  }

  void arrive(uint32_t label) {
    while (waiting_[label] != 0)
      close();
    pending_.erase(label);
  }

  void write_exit(uint32_t label) {
    steps_.push_back({SetFlag, label});
    if (!loop_.is_left_for(label)) {
      pending_.insert(label);
      return;
    }
    if (label != loop_.end) loop_.escapes.insert(label);
    steps_.push_back({Break});
  }

  Labels write_arm(Steps& steps, const Sequence& arm) { return SequenceWriter(steps, loop_).write(arm); }

  void write_if(const Item& choice) {
    const auto& [first, second] = choice.arms;
    steps_.push_back({If, 0, &choice.test});
    if (first.falls == second.falls) {
      pending_ = write_arm(steps_, first);
      steps_.push_back({Else});
      pending_.merge(write_arm(steps_, second));
      return steps_.push_back({EndIf});
    }
    Steps rest;
    if (first.falls) rest.push_back({Else});
    Labels labels = first.falls ? write_arm(rest, second) : write_arm(steps_, first);
    if (!first.falls) steps_.push_back({Else});
    // If all of those lanes break, the sequence can go on after the `if`.
    const bool only_breaks = labels.empty();
    open(std::move(labels), std::move(rest));
    if (only_breaks) close();
    push(first.falls ? first : second);
  }

  void write_loop(const Item& loop) {
    LoopState inner{loop.number, true};
    steps_.push_back({.kind = Loop, .loop_control = loop.loop_control});
    SequenceWriter(steps_, inner).write(loop.arms[0]);
    steps_.push_back({EndLoop});
    for (const uint32_t label : inner.escapes) {
      if (!loop_.is_left_for(label)) {
        pending_.insert(label);
        continue;
      }
      if (label != loop_.end) loop_.escapes.insert(label);
      steps_.insert(steps_.end(), {{IfAnyFlag, 0, nullptr, {label}}, {Break}, {Else}, {EndIf}});
    }
  }

  Steps& steps_;
  LoopState& loop_;
  /// The items that are left, the next one last.
  std::vector<const Item*> work_;
  std::vector<OpenIf> open_;
  /// For each label, how many of those have lanes for it.
  std::unordered_map<uint32_t, unsigned> waiting_;
  /// The labels that some of the lanes here may be on their way to.
  Labels pending_;
};

}  // namespace

std::vector<Step> remove_exits(const Sequence& tree) {
  Steps steps;
  LoopState no_loop;
  SequenceWriter(steps, no_loop).write(tree);
  Labels tested;
  for (const Step& step : steps)
    tested.insert(step.flags.begin(), step.flags.end());
  std::erase_if(steps, [&](const Step& step) {
    return (step.kind == ClearFlag || step.kind == SetFlag) && !tested.contains(step.number);
  });
  return steps;
}

}  // namespace aco::spirv
