#include "driver/messages/expectations.h"

#include <algorithm>
#include <charconv>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "driver/input/lines.h"
#include "driver/input/pattern.h"
#include "driver/messages/diagnostic_printer.h"

namespace aco {
namespace {

constexpr std::string_view keyword = "expected-";
constexpr size_t npos = std::string_view::npos;

bool consume(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// A comment that starts like an expectation.
struct Annotation {
  Severity severity;
  Location location;
  /// What follows the severity.
  std::string_view rest;
};

std::optional<Annotation> find_annotation(std::string_view line, uint32_t number) {
  const size_t comment = std::min(line.find(';'), line.find("//"));
  for (size_t at = line.find(keyword, comment); at != npos; at = line.find(keyword, at + 1)) {
    std::string_view rest = line.substr(at + keyword.size());
    for (Severity severity : {Severity::Error, Severity::Warning, Severity::Note})
      if (consume(rest, name_of(severity))) return Annotation{severity, {number, static_cast<uint32_t>(at + 1)}, rest};
  }
  return std::nullopt;
}

/// In the text of an `-re` expectation, only what stands in inner braces is a regular expression.
std::optional<std::string> to_expression(std::string_view text) {
  std::string expression;
  for (size_t open = text.find("{{"); open != npos; open = text.find("{{")) {
    size_t close = text.find("}}", open);
    if (close == npos) return std::nullopt;
    while (text.substr(close).starts_with("}}}"))  // The expression ends in a count, as in {{a{2}}}.
      ++close;
    expression +=
        fmt::format("{}(?:{})", Pattern::quote(text.substr(0, open)), text.substr(open + 2, close - open - 2));
    text.remove_prefix(close + 2);
  }
  return expression + Pattern::quote(text);
}

struct Expectation {
  Severity severity;
  Location written_at;
  /// 0 for a message without a line.
  uint32_t line;
  std::string_view text;
  std::unique_ptr<Pattern> pattern;
  bool is_met = false;

  bool describes(const Diagnostic& message) const {
    return pattern ? pattern->matches_part_of(message.message) : message.message.find(text) != npos;
  }
};

class Checker {
public:
  explicit Checker(Excerpt text) : first_line_(text.first_line) {
    for (std::string_view line : lines_of(text.text))
      annotations_.push_back(find_annotation(line, first_line_ + annotations_.size()));
    for (const std::optional<Annotation>& annotation : annotations_)
      if (annotation) read_expectation(*annotation);
    std::ranges::stable_sort(expectations_, {}, &Expectation::line);
  }

  void check(const Diagnostic& message) {
    const Expectation* near_miss = nullptr;
    bool is_expected = false;
    for (Expectation& expectation :
         std::ranges::equal_range(expectations_, message.location.line, {}, &Expectation::line)) {
      if (!expectation.describes(message)) continue;
      if (expectation.severity == message.severity)
        is_expected = expectation.is_met = true;
      else
        near_miss = &expectation;
    }
    if (is_expected) return;
    differences_.error(message.location, "unexpected {}: {}", name_of(message.severity), message.message)
        .at(message.anchor);
    if (near_miss) differences_.note(near_miss->written_at, "this expects it with another severity");
  }

  Diagnostics finish() {
    for (const Expectation& expectation : expectations_) {
      if (expectation.is_met) continue;
      differences_.error(expectation.written_at, "expected {} \"{}\" was not produced", name_of(expectation.severity),
                         expectation.text);
    }
    return std::move(differences_);
  }

private:
  void read_expectation(const Annotation& annotation) {
    std::string_view rest = annotation.rest;
    const bool is_pattern = consume(rest, "-re");
    const size_t open = rest.find("{{");
    const size_t close = rest.rfind("}}");
    if (open == npos || close == npos || close < open) {
      differences_.error(annotation.location, "an expectation needs its text in double braces");
      return;
    }
    const std::optional<uint32_t> line = find_line(trim(rest.substr(0, open)), annotation.location.line);
    if (!line) {
      differences_.error(annotation.location, "an expectation's place is @+N, @-N, @above, @below or @unknown");
      return;
    }
    Expectation expectation{annotation.severity, annotation.location, *line, rest.substr(open + 2, close - open - 2)};
    if (!is_pattern || compile_pattern(expectation)) expectations_.push_back(std::move(expectation));
  }

  bool compile_pattern(Expectation& expectation) {
    const std::optional<std::string> expression = to_expression(expectation.text);
    if (expression) expectation.pattern = std::make_unique<Pattern>(*expression);
    const std::string error = expression ? expectation.pattern->error() : "missing }}";
    if (!error.empty()) differences_.error(expectation.written_at, "invalid regular expression: {}", error);
    return error.empty();
  }

  bool is_annotated(uint32_t line) const {
    return line >= first_line_ && line - first_line_ < annotations_.size() && annotations_[line - first_line_];
  }

  std::optional<uint32_t> find_line(std::string_view place, uint32_t line) const {
    if (place.empty()) return line;
    if (place == "@unknown") return 0;
    if (place == "@above" || place == "@below") {
      while (is_annotated(line))
        line = place == "@above" ? line - 1 : line + 1;
      return line;
    }
    const bool is_forward = consume(place, "@+");
    if (!is_forward && !consume(place, "@-")) return std::nullopt;
    uint32_t distance = 0;
    const auto [end, error] = std::from_chars(place.data(), place.data() + place.size(), distance);
    if (error != std::errc() || end != place.data() + place.size()) return std::nullopt;
    return is_forward ? line + distance : line - distance;
  }

  uint32_t first_line_;
  /// One entry for each line.
  std::vector<std::optional<Annotation>> annotations_;
  std::vector<Expectation> expectations_;
  Diagnostics differences_;
};

}  // namespace

Diagnostics check_expectations(Excerpt text, std::span<const Diagnostic> messages) {
  Checker checker(text);
  for (const Diagnostic& message : messages)
    checker.check(message);
  return checker.finish();
}

}  // namespace aco
