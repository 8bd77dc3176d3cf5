#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace re2 {
class RE2;
}

namespace aco {

/// A regular expression that a user wrote, in RE2's syntax. Matching takes linear time whatever it is.
class Pattern {
public:
  explicit Pattern(const std::string& expression);
  /// The expression that matches exactly this text.
  static std::string quote(std::string_view text);

  const std::string& expression() const;
  /// What is wrong with the expression; empty if it is valid.
  const std::string& error() const;
  bool matches_all_of(std::string_view text) const;
  bool matches_part_of(std::string_view text) const;

private:
  std::shared_ptr<const re2::RE2> compiled_;
};

}  // namespace aco
