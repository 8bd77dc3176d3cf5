// What `nir-sink` and `nir-move` share: which values are worth moving, and how a body is reordered.
#pragma once

#include "compiler/nir/module.h"

namespace aco::nir {

/// A sweep from the end of the body says before which instruction each value is to stand. Values that go to one place
/// keep their order, so a value need only go no further than any of its readers.
class Placement {
public:
  Placement(Shader& shader, Arena& scratch);

  /// Whether computing it later costs no more registers than holding it, and gives the same result.
  static bool is_movable(const Instruction& value);
  /// Whether another lane may read it, so that it must not go where fewer lanes run. The sweep must have passed its
  /// readers.
  bool is_seen_by_other_lanes(const Instruction& value) const { return is_seen_[value.id]; }
  void pass(const Instruction& reader);

  /// Both are positions in the body as it was.
  void move(uint32_t position, uint32_t before);
  void commit();

private:
  Shader& shader_;
  Arena& scratch_;
  IdTable<ValueId, bool> is_seen_;
  /// By position: twice the position before which it goes, or for one that stays one more than twice its own.
  std::span<uint32_t> keys_;
  bool has_moved_ = false;
};

}  // namespace aco::nir
