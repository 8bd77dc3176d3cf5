#pragma once

#include <cstddef>
#include <optional>

namespace aco {

/// A line on standard error that counts a run's shaders. It appears only on a terminal, and is gone in the end.
class Progress {
public:
  explicit Progress(bool is_wanted);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { hide(); }

  /// That many shaders have been found, in that share of the input.
  void expect(size_t found, std::optional<double> share);
  /// Makes way for a message or a result.
  void hide();
  /// Counts one more shader, and shows the line again unless it was the last.
  void advance(bool has_failed);

private:
  size_t total_ = 0;  // Zero if there is no telling.
  bool is_estimate_ = true;
  size_t done_ = 0;
  size_t failed_ = 0;
  bool is_enabled_;
  bool is_visible_ = false;
};

}  // namespace aco
