#pragma once

#include <utility>

#include "compiler/ir/operand.h"

namespace aco {

/// Temporaries that have turned out to be others, as when a phi joins nothing. Those may be replaced in turn.
class Replacements {
public:
  Replacements() = default;
  Replacements(Arena& arena, size_t temp_count) : next_(arena, temp_count) {}

  void replace(TempId name, TempId other) { next_[name] = other; }
  bool is_replaced(TempId name) const { return static_cast<bool>(next_[name]); }

  /// The end of the chain, which it shortens.
  TempId resolve(TempId name) {
    TempId root = name;
    while (next_[root])
      root = next_[root];
    while (name != root)
      name = std::exchange(next_[name], root);
    return root;
  }

private:
  IdTable<TempId, TempId> next_;
};

}  // namespace aco
