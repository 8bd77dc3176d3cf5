#pragma once

#include <string>
#include <string_view>

namespace aco {

/// Finds, among the names that it is shown, the one that a misspelt word most likely meant.
class NearestName {
public:
  explicit NearestName(std::string_view word);

  void consider(std::string_view name);
  /// "; did you mean 'x'?", or nothing if no name was close.
  std::string suggestion() const;

private:
  std::string_view word_;
  std::string best_;
  size_t best_distance_;
};

bool equal_ignoring_case(std::string_view a, std::string_view b);

/// Whether a file's name ends so, in either case.
inline bool has_extension(std::string_view name, std::string_view extension) {
  return name.size() >= extension.size() && equal_ignoring_case(name.substr(name.size() - extension.size()), extension);
}

}  // namespace aco
