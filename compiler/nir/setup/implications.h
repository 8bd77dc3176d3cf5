// Facts that start false and become true through others.
#pragma once

#include "compiler/support/id.h"

namespace aco::nir {

/// A worklist follows each implication at most once, when its cause becomes true.
class Implications {
public:
  using Fact = Id<struct FactTag>;
  static constexpr Fact never = Fact(0);
  static constexpr Fact always = Fact(1);

  explicit Implications(Arena& scratch)
      : scratch_(scratch), nodes_({Node{1, nullptr}, Node{0, nullptr}}, scratch), pending_(scratch) {}

  bool holds(Fact fact) const { return nodes_[fact.index()].missing == 0; }

  /// A fact that holds once so many of its causes do.
  Fact add(uint32_t causes = 1) {
    nodes_.push_back({causes, nullptr});
    return Fact(nodes_.size() - 1);
  }

  void imply(Fact cause, Fact effect) {
    if (cause == never || holds(effect)) return;
    if (holds(cause)) return spread(effect);
    const Link*& effects = nodes_[cause.index()].effects;
    effects = scratch_.make_array<Link>(1, {effect, effects}).data();
  }

  Fact either(Fact a, Fact b) {
    if (b == never || a == b || holds(a)) return a;
    if (a == never || holds(b)) return b;
    return combine(a, b, 1);
  }

  Fact both(Fact a, Fact b) {
    if (a == never || a == b || holds(b)) return a;
    if (b == never || holds(a)) return b;
    return combine(a, b, 2);
  }

private:
  struct Link {
    Fact effect;
    const Link* next;
  };
  struct Node {
    uint32_t missing;
    const Link* effects;
  };

  Fact combine(Fact a, Fact b, uint32_t causes) {
    const Fact result = add(causes);
    imply(a, result);
    imply(b, result);
    return result;
  }

  void spread(Fact first) {
    pending_.push_back(first);
    while (!pending_.empty()) {
      Node& node = nodes_[pending_.back().index()];
      pending_.pop_back();
      if (node.missing == 0) continue;
      if (--node.missing != 0) continue;
      for (const Link* link = node.effects; link; link = link->next)
        pending_.push_back(link->effect);
    }
  }

  Arena& scratch_;
  ArenaVector<Node> nodes_;
  ArenaVector<Fact> pending_;
};

}  // namespace aco::nir
