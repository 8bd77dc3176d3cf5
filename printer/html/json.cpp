#include "printer/html/json.h"

#include "compiler/ir/names.h"

namespace aco {

void JsonWriter::separate() {
  if (needs_comma_) text_ += ',';
  needs_comma_ = true;
}

JsonWriter& JsonWriter::open(char bracket) {
  separate();
  text_ += bracket;
  needs_comma_ = false;
  return *this;
}

JsonWriter& JsonWriter::close(char bracket) {
  text_ += bracket;
  needs_comma_ = true;
  return *this;
}

JsonWriter& JsonWriter::key(std::string_view name) {
  value(name);
  text_ += ':';
  needs_comma_ = false;
  return *this;
}

JsonWriter& JsonWriter::value(std::string_view text) {
  constexpr std::string_view digits = "0123456789abcdef";
  separate();
  text_ += '"';
  for (const char letter : text) {
    const auto code = static_cast<unsigned char>(letter);
    if (code < ' ' || letter == '<' || letter == '>' || letter == '&')
      text_.append("\\u00").append({digits[code >> 4], digits[code & 15]});
    else if (letter == '"' || letter == '\\')
      text_.append({'\\', letter});
    else
      text_ += letter;
  }
  text_ += '"';
  return *this;
}

JsonWriter& JsonWriter::value(int64_t number) {
  separate();
  append_number(text_, number);
  return *this;
}

JsonWriter& JsonWriter::splice(const JsonWriter& other) {
  if (other.text_.empty()) return *this;
  separate();
  text_ += other.text_;
  return *this;
}

JsonWriter& JsonWriter::break_line() {
  separate();
  text_ += '\n';
  needs_comma_ = false;
  return *this;
}

}  // namespace aco
