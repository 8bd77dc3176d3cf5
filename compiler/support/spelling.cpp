#include "compiler/support/spelling.h"

#include <algorithm>
#include <numeric>
#include <vector>

namespace aco {
namespace {

char to_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

/// The optimal string alignment distance: insertions, deletions, replacements and swaps of neighbours.
size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> older(b.size() + 1);
  std::vector<size_t> old(b.size() + 1);
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (size_t i = 1; i <= a.size(); ++i) {
    older.swap(old);
    old.swap(row);
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (to_lower(a[i - 1]) != to_lower(b[j - 1]))});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) row[j] = std::min(row[j], older[j - 2] + 1);
    }
  }
  return row.back();
}

}  // namespace

NearestName::NearestName(std::string_view word) : word_(word), best_distance_(2 + word.size() / 4) {}

void NearestName::consider(std::string_view name) {
  if (std::max(name.size(), word_.size()) - std::min(name.size(), word_.size()) >= best_distance_) return;
  if (const size_t distance = edit_distance(word_, name); distance < best_distance_) {
    best_ = name;
    best_distance_ = distance;
  }
}

std::string NearestName::suggestion() const { return best_.empty() ? "" : "; did you mean '" + best_ + "'?"; }

bool equal_ignoring_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, to_lower, to_lower);
}

}  // namespace aco
