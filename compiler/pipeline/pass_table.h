// The passes in their order, and the points between them at which a run can start and stop.
#pragma once

#include <array>
#include <compare>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "compiler/ir/program.h"
#include "compiler/support/pass_context.h"

namespace aco {

/// Each has a table of passes. Mali's ends in NIR, so its points count as earlier than all of AMD's.
enum class Pipeline : uint8_t { Mali, Amd };

struct Pass {
  std::string_view name;
  void (*run)(Program&, PassContext&) = nullptr;
  Form needs = Form::Hardware;
  Form leaves = Form::Hardware;
  /// On a chip without this feature the pass does nothing.
  std::optional<Feature> only_with;
  /// The code is correct without it.
  bool is_optional = false;
  /// What Mesa calls it. Unused entries are empty.
  std::array<std::string_view, 2> aliases;
  std::string_view summary;
  /// For a pass that a caller adds: the pass of the table after which it runs.
  const Pass* follows = nullptr;
  Pipeline pipeline = Pipeline::Amd;
  /// It is meant to change what a vertex shader writes, so executions are not compared across it.
  bool changes_vertices = false;

  bool applies_to(const Chip& chip) const { return !only_with || chip.has(*only_with); }
};

std::span<const Pass> all_passes(Pipeline pipeline = Pipeline::Amd);

/// Finds a pass of the table by its name or an alias, in any case.
const Pass* find_pass(std::string_view name, Pipeline pipeline = Pipeline::Amd);

/// A caller's own pass, for `PassSelection::added`. It keeps the form of the table's pass that it `follows`.
Pass make_added_pass(std::string_view name, void (*run)(Program&, PassContext&), const Pass& follows,
                     std::string_view summary);

/// "; did you mean 'waitcnt'?", or nothing.
std::string suggest_pass(std::string_view misspelt, Pipeline pipeline = Pipeline::Amd);

/// "IR with registers, in SSA form"
std::string_view describe(Form form);

/// What keeps a pass from running on a program of some form, as a message; or nothing.
std::optional<std::string> why_cannot_run(const Pass& pass, Form form);

/// A place in the pipeline: before the first pass, between two, or after the last.
class Point {
public:
  static Point first(Pipeline pipeline = Pipeline::Amd) { return before(all_passes(pipeline).front()); }
  static Point last(Pipeline pipeline = Pipeline::Amd) { return after(all_passes(pipeline).back()); }
  static Point before(const Pass& pass) { return pass.follows ? after(*pass.follows) : Point(pass.pipeline, &pass); }
  static Point after(const Pass& pass) {
    return pass.follows ? Point(pass.follows->pipeline, pass.follows + 1, true) : Point(pass.pipeline, &pass + 1);
  }
  /// Where NIR starts that is not portable.
  static Point before_set_up();
  /// Where Mesa prints its dumps.
  static Point before_isel();
  static Point after_isel();
  static Point after_ra();
  static Point before_emit();
  /// Where the statistics take the register demand.
  static Point after_spill();

  Pipeline pipeline() const { return pipeline_; }
  /// The name of the table's pass that ends here. Empty at the first point.
  std::string_view last_pass() const;
  /// What a program is like at this point.
  Form form() const;
  /// The table's passes from here to a point that is not earlier.
  std::span<const Pass> passes_until(Point stop) const { return {next_, stop.next_}; }
  /// "after 'ra'"
  std::string describe() const;

  auto operator<=>(const Point&) const = default;

private:
  Point(Pipeline pipeline, const Pass* next, bool is_past_added = false)
      : pipeline_(pipeline), next_(next), is_past_added_(is_past_added) {}

  Pipeline pipeline_;
  const Pass* next_;
  /// Whether the passes that a caller has added before `next_` lie behind.
  bool is_past_added_;
};

}  // namespace aco
