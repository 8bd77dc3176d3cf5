// Writes JSON that is safe inside an HTML script element.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace aco {

/// Appends values, and the commas between them.
class JsonWriter {
public:
  /// `bracket` is that of an array or of an object.
  JsonWriter& open(char bracket);
  JsonWriter& close(char bracket);
  JsonWriter& key(std::string_view name);
  /// No `<`, `>` or `&` is left, so the text can neither end the element nor start a comment in it.
  JsonWriter& value(std::string_view text);
  JsonWriter& value(int64_t number);
  /// Takes over values that another writer holds.
  JsonWriter& splice(const JsonWriter& other);
  /// The next value starts a line.
  JsonWriter& break_line();

  template <typename Range>
  JsonWriter& array(const Range& values) {
    open('[');
    for (const auto& element : values)
      value(element);
    return close(']');
  }

  const std::string& text() const { return text_; }

private:
  void separate();

  std::string text_;
  bool needs_comma_ = false;
};

}  // namespace aco
