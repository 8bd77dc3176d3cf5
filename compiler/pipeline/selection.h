#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/pipeline/pass_table.h"

namespace aco {

using PassList = std::vector<const Pass*>;

/// Which passes to run.
struct PassSelection {
  /// By default, where the input stands.
  std::optional<Point> start;
  /// This also chooses the pipeline, to which all the rest must belong.
  Point stop = Point::last();
  /// If not empty, these run in this order in place of the range.
  PassList only;
  PassList disabled;
  /// The caller's own, from `make_added_pass`. A range that goes on from the pass that one follows includes it.
  PassList added;
  bool skips_optional = false;

  /// Exactly these passes, from the stage of the first. There must be one at least.
  void select_only(PassList passes);

  Pipeline pipeline() const { return stop.pipeline(); }
  /// A pass of the table or an added one, or null.
  const Pass* find(std::string_view name) const;
  bool is_enabled(const Pass& pass) const;
  /// The enabled passes between two points of the pipeline.
  PassList between(Point from, Point to) const;
  /// What runs on a program that has reached the start.
  PassList passes_from(Point from) const;
  /// Whether the run ends with a binary.
  bool reaches_emit() const;
  /// Why no input could satisfy the selection, as a message; or nothing.
  std::optional<std::string> contradiction() const;
};

}  // namespace aco
