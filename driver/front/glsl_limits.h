// Measures GLSL before glslang sees it, since glslang recurses and expands without bounds and cannot be interrupted.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace aco {

/// Measures the files of one shader, which share their macros and structs. Conditions are not evaluated, so code that
/// `#if` leaves out counts too.
class GlslLimits {
public:
  struct Excess {
    uint32_t line;
    std::string message;
  };

  GlslLimits();
  ~GlslLimits();

  /// The first limit that a file exceeds. Its text must outlive this object.
  std::optional<Excess> check(std::string_view text);

private:
  class Survey;

  std::unique_ptr<Survey> survey_;
};

}  // namespace aco
