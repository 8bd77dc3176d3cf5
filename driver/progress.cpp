#include "driver/progress.h"

#include "driver/console.h"

namespace aco {

Progress::Progress(size_t total, bool is_wanted) : total_(total), is_enabled_(is_wanted && Console::is_terminal()) {}

void Progress::hide() {
  if (is_visible_) Console::show("\r\x1b[K");
  is_visible_ = false;
}

void Progress::advance(bool has_failed) {
  ++done_;
  failed_ += has_failed ? 1 : 0;
  if (!is_enabled_ || done_ == total_) return;
  const std::string failures = failed_ ? fmt::format(", {} failed", failed_) : "";
  Console::show(fmt::format("\r[{:2}%] {} of {} shaders{}", done_ * 100 / total_, done_, total_, failures));
  is_visible_ = true;
}

}  // namespace aco
