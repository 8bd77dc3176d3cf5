#include "driver/messages/progress.h"

#include "driver/messages/console.h"

namespace aco {

Progress::Progress(bool is_wanted) : is_enabled_(is_wanted && Console::is_terminal()) {}

void Progress::expect(size_t found, std::optional<double> share) {
  total_ = share > 0 ? static_cast<size_t>(static_cast<double>(found) / *share) : 0;
  is_estimate_ = share < 1;
}

void Progress::hide() {
  if (is_visible_) Console::show("\r\x1b[K");
  is_visible_ = false;
}

void Progress::advance(bool has_failed) {
  ++done_;
  failed_ += has_failed ? 1 : 0;
  if (!is_enabled_ || done_ == total_) return;
  const std::string failures = failed_ ? fmt::format(", {} failed", failed_) : "";
  const std::string count =
      total_ ? fmt::format("[{:2}%] {} of {}{}", done_ * 100 / total_, done_, is_estimate_ ? "about " : "", total_)
             : std::to_string(done_);
  Console::show(fmt::format("\r{} {}{}", count, (total_ ? total_ : done_) == 1 ? "shader" : "shaders", failures));
  is_visible_ = true;
}

}  // namespace aco
