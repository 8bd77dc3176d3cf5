#pragma once

#include <string>
#include <utility>
#include <vector>

#include "compiler/pipeline/runner.h"
#include "driver/input/pattern.h"
#include "driver/input/source.h"
#include "driver/inspect/rewrite_counter.h"

namespace aco {

/// Says what each pass did: its optional rewrites, its own remarks, and a summary. It must also be the run's gate, and
/// `inbox` the place for its remarks.
class RemarkObserver final : public PassObserver, public RewriteCounter {
public:
  /// `filter` picks passes and rules by their whole names. If there is a `subject`, each summary names it and the GPU.
  RemarkObserver(const Pattern& filter, uint64_t rewrite_limit, const Source& source, std::string subject,
                 std::string& text)
      : RewriteCounter(rewrite_limit), filter_(filter), source_(source), subject_(std::move(subject)), text_(text) {}

  Diagnostics& inbox() { return inbox_; }
  bool has_spoken() const { return has_spoken_; }

  void before(const Pass& pass, const Program& program) override;
  void after(const Pass& pass, Program& program, PassContext& context) override;

private:
  void note_rewrite(std::string_view rule, Location location) override;
  void empty_inbox();
  void say(Location location, std::string_view message);

  const Pattern& filter_;
  const Source& source_;
  std::string subject_;
  std::string& text_;
  Diagnostics inbox_;
  bool has_spoken_ = false;

  // Of the current pass.
  std::string_view pass_;
  bool is_picked_ = false;
  size_t size_before_ = 0;
  std::vector<std::pair<std::string, size_t>> uses_of_rules_;
};

}  // namespace aco
