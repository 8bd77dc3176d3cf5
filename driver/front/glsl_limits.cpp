// No macro is expanded. A body is measured once, as its own tokens and the uses of each parameter, and an argument's
// tokens then count as often as its parameter is used.
#include "driver/front/glsl_limits.h"

#include <algorithm>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "compiler/syntax/cursor.h"

namespace aco {
namespace {

constexpr uint64_t max_tokens = 1 << 24;
/// glslang takes up to a kilobyte of stack for each operator of a chain.
constexpr uint64_t max_expression_tokens = 1 << 13;
constexpr size_t max_nesting = 1024;
constexpr unsigned max_functions = 4096;
constexpr uint64_t max_members = 1 << 16;
constexpr unsigned max_struct_depth = 255;

/// Thrown at the first limit that is exceeded.
struct TooMuch {
  std::string message;
};

void require_at_most(uint64_t found, uint64_t limit, std::string_view whole, std::string_view parts) {
  if (found > limit) throw TooMuch{fmt::format("{} may have at most {} {}", whole, limit, parts)};
}

/// Yields words, single other characters, and "\n" at the end of each line that is not continued.
class Tokens {
public:
  explicit Tokens(std::string_view text) : rest_(text) {}

  uint32_t line() const { return line_; }
  bool touches(char next) const { return rest_.starts_with(next); }

  /// Empty at the end.
  std::string_view next() {
    while (const size_t length = blank_length())
      take(length);
    size_t length = 0;
    while (length < rest_.size() && is_word_character(rest_[length]))
      ++length;
    return take(std::max<size_t>(length, 1));
  }

  std::vector<std::string_view> rest_of_line() {
    std::vector<std::string_view> tokens;
    for (Tokens after = *this;; *this = after) {
      const std::string_view token = after.next();
      if (token.empty() || token == "\n") return tokens;
      tokens.push_back(token);
    }
  }

private:
  size_t blank_length() const {
    if (rest_.starts_with("//")) return std::min(rest_.find('\n'), rest_.size());
    if (rest_.starts_with("/*")) return std::min(rest_.find("*/", 2), rest_.size()) + 2;
    if (rest_.starts_with("\\\n")) return 2;
    if (rest_.starts_with("\\\r\n")) return 3;
    return !rest_.empty() && is_space(rest_.front());
  }

  std::string_view take(size_t length) {
    const std::string_view taken = rest_.substr(0, length);
    rest_.remove_prefix(taken.size());
    line_ += std::ranges::count(taken, '\n');
    return taken;
  }

  std::string_view rest_;
  uint32_t line_ = 1;
};

/// What some text expands to.
struct Size {
  uint64_t tokens = 0;
  /// Those of its last expression.
  uint64_t trailing = 0;
  bool has_statements = false;
  /// For each parameter.
  std::vector<uint64_t> uses;
};

class Macros {
public:
  /// From after `#define`.
  void define(Tokens& tokens) {
    Macro& macro = macros_[tokens.next()] = {};
    const bool has_parameters = tokens.touches('(');
    macro.body = tokens.rest_of_line();
    ++edition_;
    if (!has_parameters) return;
    const auto end = std::ranges::find(macro.body, ")");
    for (auto token = macro.body.begin(); token != end; ++token)
      if (is_letter(token->front())) macro.parameters.push_back(*token);
    macro.body.erase(macro.body.begin(), end);
  }

  void undefine(std::string_view name) { edition_ += macros_.erase(name); }

  /// Nothing for a word that does not expand.
  std::optional<Size> size_of(std::string_view name);

private:
  struct Macro {
    std::vector<std::string_view> parameters;
    std::vector<std::string_view> body;
    /// Valid for one edition of the table.
    Size size;
    uint64_t edition = 0;
    bool is_expanding = false;
  };

  std::unordered_map<std::string_view, Macro> macros_;
  uint64_t edition_ = 0;
  size_t depth_ = 0;
};

/// Adds up the tokens of a text or of a macro's body.
class Meter {
public:
  explicit Meter(Macros& macros, std::span<const std::string_view> parameters = {})
      : macros_(macros), parameters_(parameters) {
    size_.uses.resize(parameters.size());
  }

  const Size& size() const { return size_; }
  bool is_outermost() const { return brackets_.empty(); }

  void feed(std::string_view token) {
    std::optional<Size> callee = std::exchange(callee_, std::nullopt);
    const bool follows_name = std::exchange(follows_name_, is_letter(token.front()) || token == "]");
    if (const auto parameter = std::ranges::find(parameters_, token); parameter != parameters_.end()) {
      uint64_t& uses = size_.uses[parameter - parameters_.begin()];
      uses = std::min(uses + copies_.all, max_tokens + 1);
    } else if (follows_name_) {
      callee_ = macros_.size_of(token);
    }
    add(callee_ ? callee_->tokens : 1, callee_ ? callee_->trailing : 1);
    size_.has_statements |= token == ";" || (callee_ && callee_->has_statements);

    if (token == "(" || token == "[" || token == "{")
      open({copies_, size_.trailing, follows_name || token == "{", token == "(" ? std::move(callee) : std::nullopt});
    else if ((token == ")" || token == "]" || token == "}") && !brackets_.empty())
      close();
    else if (token == "," && !brackets_.empty() && brackets_.back().is_list)
      start_item(brackets_.back());
    if (token == ";" || token == "{" || token == "}") size_.trailing = 0;
  }

private:
  /// How often the current token appears in the expansion, and in one expression of it.
  struct Copies {
    uint64_t all = 1;
    uint64_t in_expression = 1;
  };

  struct Bracket {
    Copies outside;
    uint64_t tokens_before;
    /// Its commas part arguments or elements, where others are operators.
    bool is_list;
    std::optional<Size> macro;
    size_t next_item = 0;
  };

  void add(uint64_t tokens, uint64_t trailing) {
    size_.tokens += copies_.all * tokens;
    size_.trailing += copies_.in_expression * trailing;
    require_at_most(size_.tokens, max_tokens, "a shader", "tokens, with its macros expanded");
    require_at_most(size_.trailing, max_expression_tokens, "an expression", "tokens, with its macros expanded");
  }

  void open(Bracket bracket) {
    brackets_.push_back(std::move(bracket));
    require_at_most(brackets_.size(), max_nesting, "a shader", "levels of brackets");
    start_item(brackets_.back());
  }

  void start_item(Bracket& bracket) {
    const size_t item = bracket.next_item++;
    if (!bracket.macro || item >= bracket.macro->uses.size()) {
      size_.trailing = std::min(size_.trailing, bracket.tokens_before);
      return;
    }
    const uint64_t uses = bracket.macro->uses[item];
    const auto times = [](uint64_t a, uint64_t b) { return std::min(a * b, max_tokens + 1); };
    copies_ = {times(bracket.outside.all, uses),
               times(bracket.outside.in_expression, bracket.macro->has_statements ? 1 : uses)};
  }

  void close() {
    const Bracket& bracket = brackets_.back();
    copies_ = bracket.outside;
    if (bracket.macro && bracket.macro->has_statements) size_.trailing = 0;
    brackets_.pop_back();
  }

  Macros& macros_;
  std::span<const std::string_view> parameters_;
  Size size_;
  Copies copies_;
  std::vector<Bracket> brackets_;
  /// Of the last token, if that was a macro.
  std::optional<Size> callee_;
  bool follows_name_ = false;
};

std::optional<Size> Macros::size_of(std::string_view name) {
  const auto found = macros_.find(name);
  if (found == macros_.end() || found->second.is_expanding) return std::nullopt;
  Macro& macro = found->second;
  if (macro.edition == edition_) return macro.size;
  require_at_most(++depth_, max_nesting, "a macro", "levels of other macros");
  macro.is_expanding = true;
  Meter meter(*this, macro.parameters);
  for (const std::string_view token : macro.body)
    meter.feed(token);
  macro.is_expanding = false;
  --depth_;
  macro.edition = edition_;
  return macro.size = meter.size();
}

/// Counts the members of each struct, with those of the structs in it.
class Structs {
public:
  void feed(std::string_view previous, std::string_view token) {
    if (previous == "struct") {
      open_ = &(known_[token] = {});
      member_ = {};
    } else if (!open_) {
      return;
    } else if (token == "}") {
      open_ = nullptr;
    } else if (token == "," || token == ";") {
      *open_ = {open_->members + member_.members + 1, std::max(open_->depth, member_.depth + 1)};
      require_at_most(open_->members, max_members, "a struct", "members, with those of the structs in it");
      require_at_most(open_->depth, max_struct_depth, "a struct", "levels");
      if (token == ";") member_ = {};
    } else if (const auto found = known_.find(token); found != known_.end()) {
      member_ = found->second;
    }
  }

private:
  struct Shape {
    uint64_t members = 0;
    unsigned depth = 0;
  };

  std::unordered_map<std::string_view, Shape> known_;
  Shape* open_ = nullptr;
  Shape member_;
};

}  // namespace

class GlslLimits::Survey {
public:
  void read(Tokens& tokens) {
    Meter meter(macros_);
    std::string_view previous;
    bool opens_line = true;
    for (std::string_view token = tokens.next(); !token.empty(); token = tokens.next()) {
      if (std::exchange(opens_line, token == "\n") && token == "#") {
        read_directive(tokens);
      } else if (token != "\n") {
        functions_ += previous == ")" && token == "{" && meter.is_outermost();
        require_at_most(functions_, max_functions, "a shader", "functions");
        meter.feed(token);
        structs_.feed(std::exchange(previous, token), token);
      }
    }
  }

private:
  void read_directive(Tokens& tokens) {
    const std::string_view name = Tokens(tokens).next();
    if (name == "define") {
      tokens.next();
      return macros_.define(tokens);
    }
    const std::vector<std::string_view> line = tokens.rest_of_line();
    if (name == "undef") return macros_.undefine(line.back());
    if (name != "if" && name != "elif" && name != "line") return;
    Meter meter(macros_);
    for (const std::string_view token : line)
      meter.feed(token);
  }

  Macros macros_;
  Structs structs_;
  unsigned functions_ = 0;
};

GlslLimits::GlslLimits() : survey_(std::make_unique<Survey>()) {}
GlslLimits::~GlslLimits() = default;

std::optional<GlslLimits::Excess> GlslLimits::check(std::string_view text) {
  Tokens tokens(text);
  try {
    survey_->read(tokens);
    return std::nullopt;
  } catch (TooMuch& excess) {
    return Excess{tokens.line(), std::move(excess.message)};
  }
}

}  // namespace aco
