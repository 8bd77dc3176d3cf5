// Collects what `--emit=html` shows.
#pragma once

#include <string>

#include "driver/batch/jobs.h"
#include "printer/html/page.h"

namespace aco {

/// Gives the page a column for the input of the first pass, and one for the result of each pass that the GPU needs.
class PageObserver final : public PassObserver {
public:
  /// The columns of the `chosen` passes are open when the page loads. If there are none, the page picks.
  explicit PageObserver(const PassList& chosen) : chosen_(chosen) {}

  void before(const Pass& pass, const Program& program) override;
  void after(const Pass& pass, Program& program, PassContext& context) override;

  /// Appends the page of a run that has made `program` from `shader`.
  void print(std::string& text, const Program& program, const Source& source, const Shader& shader,
             const Options& options);

private:
  void add_input(const Program& program);
  bool is_chosen(const Program& program) const;

  const PassList& chosen_;
  HtmlPage page_;
  /// The last line that an instruction of the input stands on.
  uint32_t last_line_ = 0;
};

}  // namespace aco
