#include "driver/inspect/line_diff.h"

#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "driver/input/lines.h"

namespace aco {
namespace {

std::string random_text(std::mt19937& random, size_t lines, unsigned letters) {
  std::string text;
  for (size_t i = 0; i < lines; ++i)
    text += std::to_string(random() % letters) + '\n';
  return text;
}

/// Applies a unified diff, checking its line numbers and context on the way.
std::string patch(std::string_view before, std::string_view diff) {
  const std::vector<std::string_view> lines = lines_of(before);
  std::string after;
  size_t next = 0;
  const auto copy_until = [&](size_t end) {
    for (; next < end; ++next)
      after.append(lines.at(next)) += '\n';
  };
  for (std::string_view line : lines_of(diff)) {
    if (line.starts_with("@@ -")) {
      copy_until(std::max<size_t>(std::stoul(std::string(line.substr(4))), 1) - 1);
      continue;
    }
    if (line.front() != '+') {
      EXPECT_EQ(lines.at(next++), line.substr(1));
    }
    if (line.front() != '-') after.append(line.substr(1)) += '\n';
  }
  copy_until(lines.size());
  return after;
}

size_t fewest_edits(std::string_view before, std::string_view after) {
  const std::vector<std::string_view> a = lines_of(before);
  const std::vector<std::string_view> b = lines_of(after);
  std::vector common(a.size() + 1, std::vector<size_t>(b.size() + 1));
  for (size_t i = 0; i < a.size(); ++i)
    for (size_t j = 0; j < b.size(); ++j)
      common[i + 1][j + 1] = a[i] == b[j] ? common[i][j] + 1 : std::max(common[i][j + 1], common[i + 1][j]);
  return a.size() + b.size() - 2 * common.back().back();
}

TEST(LineDiff, EqualTextsHaveNoDiff) {
  EXPECT_EQ(unified_diff("", ""), "");
  EXPECT_EQ(unified_diff("a\nb\n", "a\nb\n"), "");
}

TEST(LineDiff, DistantChangesGetHunksOfTheirOwn) {
  EXPECT_EQ(unified_diff("a\n1\n2\n3\n4\n5\n6\n7\nb\n", "1\n2\n3\n4\n5\n6\n7\nc\n"),
            "@@ -1,4 +1,3 @@\n-a\n 1\n 2\n 3\n@@ -6,4 +5,4 @@\n 5\n 6\n 7\n-b\n+c\n");
}

TEST(LineDiff, SmallDiffsApplyAndAreShortest) {
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    const std::string before = random_text(random, random() % 25, 3);
    const std::string after = random_text(random, random() % 25, 3);
    const std::string diff = unified_diff(before, after);
    ASSERT_EQ(patch(before, diff), after);
    const auto is_edit = [](std::string_view line) { return line.starts_with('+') || line.starts_with('-'); };
    ASSERT_EQ(static_cast<size_t>(std::ranges::count_if(lines_of(diff), is_edit)), fewest_edits(before, after));
  }
}

TEST(LineDiff, DiffsBeyondOneSearchApply) {
  std::mt19937 random(2);
  const std::string before = random_text(random, 4000, 50);
  for (size_t lines : {0, 10, 5000}) {
    const std::string after = random_text(random, lines, 50);
    EXPECT_EQ(patch(before, unified_diff(before, after)), after);
    EXPECT_EQ(patch(after, unified_diff(after, before)), before);
  }
}

}  // namespace
}  // namespace aco
