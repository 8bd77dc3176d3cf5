// Myers's greedy algorithm ("An O(ND) Difference Algorithm and Its Variations", 1986). It finds a shortest script if
// that has at most `max_edits` edits. Otherwise it keeps the path that got furthest and searches on from its end, so
// time stays linear in the length of the texts.
#include "driver/inspect/line_diff.h"

#include <algorithm>
#include <span>
#include <vector>

#include <fmt/core.h>

#include "driver/input/lines.h"

namespace aco {
namespace {

using Lines = std::span<const std::string_view>;

constexpr int max_edits = 1024;
constexpr size_t context_lines = 3;

struct Edit {
  char mark;  ///< ' ', '-' or '+'
  std::string_view line;
};

/// A path leads from (0, 0) to (x, y) when it has used x old and y new lines. Its diagonal is x - y.
class Search {
public:
  Search(Lines before, Lines after) : before_(before), after_(after) {}

  /// Appends the edits of the best path, and drops the lines that they cover from both texts.
  void advance(std::vector<Edit>& script) {
    reach_.clear();
    int edits = 0;
    int diagonal = extend_paths(0);
    while (edits < max_edits && progress(edits, diagonal) < old_size() + new_size())
      diagonal = extend_paths(++edits);

    const int x = reach(edits, diagonal);
    trace_back(edits, diagonal, script);
    before_ = before_.subspan(x);
    after_ = after_.subspan(x - diagonal);
  }

  bool is_done() const { return before_.empty() && after_.empty(); }

private:
  static constexpr int unreachable = -1;

  struct Move {
    int x = unreachable;
    bool is_removal = false;
  };

  int old_size() const { return static_cast<int>(before_.size()); }
  int new_size() const { return static_cast<int>(after_.size()); }

  /// The greatest x on a diagonal with this many edits.
  int reach(int edits, int diagonal) const {
    return std::abs(diagonal) > edits ? unreachable : reach_[(edits * (edits + 1) + diagonal + edits) / 2];
  }
  int progress(int edits, int diagonal) const {
    return reach(edits, diagonal) == unreachable ? unreachable : 2 * reach(edits, diagonal) - diagonal;
  }

  /// The last edit of the best path onto a diagonal, and the x just after it.
  Move last_move(int edits, int diagonal) const {
    if (edits == 0) return {0};
    Move best;
    if (const int x = reach(edits - 1, diagonal + 1); x != unreachable && x - diagonal <= new_size()) best = {x, false};
    if (const int x = reach(edits - 1, diagonal - 1); x != unreachable && x < old_size() && x >= best.x)
      best = {x + 1, true};
    return best;
  }

  /// Finds the paths with this many edits, and returns the diagonal of the one that got furthest.
  int extend_paths(int edits) {
    int best = -edits;
    for (int diagonal = -edits; diagonal <= edits; diagonal += 2) {
      int x = last_move(edits, diagonal).x;
      while (x != unreachable && x < old_size() && x - diagonal < new_size() && before_[x] == after_[x - diagonal])
        ++x;
      reach_.push_back(x);
      if (progress(edits, diagonal) > progress(edits, best)) best = diagonal;
    }
    return best;
  }

  void trace_back(int edits, int diagonal, std::vector<Edit>& script) const {
    const auto first = std::ssize(script);
    for (; edits >= 0; --edits) {
      const Move move = last_move(edits, diagonal);
      for (int x = reach(edits, diagonal); x > move.x; --x)
        script.push_back({' ', before_[x - 1]});
      if (edits == 0) break;
      script.push_back(move.is_removal ? Edit{'-', before_[move.x - 1]} : Edit{'+', after_[move.x - diagonal - 1]});
      diagonal += move.is_removal ? -1 : 1;
    }
    std::reverse(script.begin() + first, script.end());
  }

  Lines before_;
  Lines after_;
  /// A triangle with a row for each number of edits.
  std::vector<int> reach_;
};

/// Which edits a reader sees: the changes, and the lines near them.
std::vector<bool> find_visible(std::span<const Edit> script) {
  std::vector<bool> visible(script.size());
  for (size_t i = 0; i < script.size(); ++i) {
    if (script[i].mark == ' ') continue;
    for (size_t j = i - std::min(i, context_lines); j <= i + context_lines && j < script.size(); ++j)
      visible[j] = true;
  }
  return visible;
}

std::string format_hunks(std::span<const Edit> script) {
  const std::vector<bool> visible = find_visible(script);
  std::string text;
  size_t old_lines = 0;
  size_t new_lines = 0;
  for (size_t i = 0; i < script.size();) {
    const size_t old_start = old_lines;
    const size_t new_start = new_lines;
    const bool is_hunk = visible[i];
    std::string body;
    for (; i < script.size() && visible[i] == is_hunk; ++i) {
      old_lines += script[i].mark != '+';
      new_lines += script[i].mark != '-';
      if (is_hunk) body += fmt::format("{}{}\n", script[i].mark, script[i].line);
    }
    if (!is_hunk) continue;
    // An empty range is named by the line before it.
    text += fmt::format("@@ -{},{} +{},{} @@\n{}", old_start + (old_lines != old_start), old_lines - old_start,
                        new_start + (new_lines != new_start), new_lines - new_start, body);
  }
  return text;
}

}  // namespace

std::string unified_diff(std::string_view before, std::string_view after) {
  const std::vector<std::string_view> old_lines = lines_of(before);
  const std::vector<std::string_view> new_lines = lines_of(after);
  std::vector<Edit> script;
  for (Search search(old_lines, new_lines); !search.is_done();)
    search.advance(script);
  return format_hunks(script);
}

std::string colour_diff(std::string_view diff) {
  std::string text;
  for (const std::string_view line : lines_of(diff)) {
    const char* code = line.starts_with('-')   ? "31"
                       : line.starts_with('+') ? "32"
                       : line.starts_with('@') ? "36"
                                               : nullptr;
    text += code ? fmt::format("\x1b[{}m{}\x1b[0m\n", code, line) : fmt::format("{}\n", line);
  }
  return text;
}

}  // namespace aco
