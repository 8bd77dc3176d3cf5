// Observers that show what the passes do, and how long they take.
#pragma once

#include <chrono>
#include <string>
#include <utility>
#include <vector>

#include "compiler/pipeline/runner.h"
#include "compiler/pipeline/selection.h"

namespace aco {

struct PrintRequest {
  PassList before;
  PassList after;
  /// A diff for every pass that changes the program.
  bool changes = false;
  /// Printed programs show their liveness. Diffs do not.
  bool liveness = false;
  /// Of diffs.
  bool colour = false;

  bool is_empty() const { return before.empty() && after.empty() && !changes; }
};

/// Prints the program around passes. Each printout follows a comment that names the pass, and is valid input.
class PrintingObserver final : public PassObserver {
public:
  /// If there is a `subject`, the comments name it and the GPU, to tell this run from others.
  PrintingObserver(const PrintRequest& request, std::string subject, std::string& text)
      : request_(request), subject_(std::move(subject)), text_(text) {}

  void before(const Pass& pass, const Program& program) override;
  void after(const Pass& pass, Program& program, PassContext& context) override;

private:
  void print(const Program& program);
  void print_title(std::string_view what, const Pass& pass, const Program& program);

  const PrintRequest& request_;
  std::string subject_;
  std::string& text_;
  /// The text before the current pass, and the pass that its header names.
  std::string previous_;
  std::string_view previous_pass_;
};

/// Sums the time of each pass. As the last observer in a list, it does not count the others.
class TimingObserver final : public PassObserver {
public:
  void before(const Pass& pass, const Program& program) override;
  void after(const Pass& pass, Program& program, PassContext& context) override;

  void add(const TimingObserver& other);
  /// A table of the passes that ran, in their order.
  std::string report() const;

private:
  struct Total {
    const Pass* pass;
    unsigned runs = 0;
    std::chrono::nanoseconds time{};
  };

  Total& total_of(const Pass& pass);

  /// In the order of the pipeline.
  std::vector<Total> totals_;
  std::chrono::steady_clock::time_point start_;
};

}  // namespace aco
