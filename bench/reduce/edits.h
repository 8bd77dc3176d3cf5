// The ways to make a program smaller. An edit only proposes: whether the result is valid, and still fails, is for the
// reducer to find out.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "compiler/ir/program.h"

namespace aco::reduce {

/// Consecutive places, of those that an edit counts in a program.
struct Chunk {
  size_t begin = 0;
  size_t end = 0;

  bool contains(size_t place) const { return place >= begin && place < end; }
  template <typename T>
  std::span<const T> of(const std::vector<T>& places) const {
    return std::span(places).subspan(begin, end - begin);
  }
};

struct Edit {
  /// What it works on, for the progress line.
  std::string_view name;
  size_t (*count_places)(const Program& program);
  /// Each of an edit's `ways` is tried on a chunk until one works. False if this one does not apply.
  bool (*apply)(Program& program, Chunk chunk, unsigned way);
  unsigned ways = 1;
};

/// Ifs and loops, in the SSA forms.
extern const Edit remove_regions;
extern const Edit hoist_regions;
/// Single branches, out of SSA form.
extern const Edit fold_branches;

extern const Edit remove_instructions;
extern const Edit bypass_instructions;
extern const Edit merge_tests;

extern const Edit remove_results;
extern const Edit simplify_operands;
extern const Edit clear_modifiers;
extern const Edit clear_directives;

}  // namespace aco::reduce
