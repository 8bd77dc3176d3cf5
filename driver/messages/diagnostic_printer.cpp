#include "driver/messages/diagnostic_printer.h"

#include <algorithm>
#include <bit>

#include "compiler/codec/machine_code.h"
#include "driver/front/lines.h"
#include "driver/input/lines.h"

namespace aco {
namespace {

/// Of a longer line, only this many bytes on each side of the caret are shown.
constexpr size_t context_bytes = 160;
constexpr size_t tab_width = 8;

struct SeverityStyle {
  std::string_view name;
  std::string_view colour;
};
constexpr SeverityStyle styles[] = {{"note", "1;36"}, {"warning", "1;35"}, {"error", "1;31"}};

std::string paint(std::string_view text, std::string_view code, bool colour) {
  return colour ? fmt::format("\x1b[{}m{}\x1b[0m", code, text) : std::string(text);
}

bool is_continuation(char byte) { return (byte & 0xc0) == 0x80; }

/// The length of the first character if it is valid UTF-8 and only shows itself, or else 0.
size_t harmless_length(std::string_view text) {
  const auto lead = static_cast<uint8_t>(text.front());
  if (lead < 0x80) return lead >= ' ' && lead != 0x7f ? 1 : 0;

  const size_t length = std::countl_one(lead);
  if (length < 2 || length > 4 || length > text.size()) return 0;
  uint32_t code = lead & (0x7f >> length);
  for (char byte : text.substr(1, length - 1)) {
    if (!is_continuation(byte)) return 0;
    code = code << 6 | (byte & 0x3f);
  }
  constexpr uint32_t lowest[] = {0xa0, 0x800, 0x10000};  // Below lie overlong forms and the C1 controls.
  const bool is_valid = code >= lowest[length - 2] && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);
  const bool reorders_text = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
  return is_valid && !reorders_text ? length : 0;
}

size_t width_of(std::string_view text) { return text.size() - std::ranges::count_if(text, is_continuation); }

/// Appends part of an input line to the start of that line, with spaces for tabs.
void append_quoted(std::string& shown, std::string_view text) {
  for (size_t tab = text.find('\t'); tab != std::string_view::npos; tab = text.find('\t')) {
    shown += printable(text.substr(0, tab));
    shown.append(tab_width - width_of(shown) % tab_width, ' ');
    text.remove_prefix(tab + 1);
  }
  shown += printable(text);
}

/// Where the anchor stands as a whole word, so that `%1` does not find `%12`.
size_t find_anchor(std::string_view line, std::string_view anchor) {
  const auto splits_word = [&](size_t at) {
    return at > 0 && at < line.size() && is_word_character(line[at - 1]) && is_word_character(line[at]);
  };
  size_t at = line.find(anchor);
  while (at != std::string_view::npos && (splits_word(at) || splits_word(at + anchor.size())))
    at = line.find(anchor, at + 1);
  return at;
}

std::string_view line_at(const std::vector<std::string_view>& lines, size_t index) {
  const std::string_view line = index < lines.size() ? lines[index] : "";
  return line.substr(0, line.size() - line.ends_with('\r'));
}

size_t caret_offset(std::string_view line, const Diagnostic& diagnostic) {
  if (diagnostic.location.column) return std::min<size_t>(diagnostic.location.column - 1, line.size());
  if (!diagnostic.anchor.empty())
    if (const size_t at = find_anchor(line, diagnostic.anchor); at != std::string_view::npos) return at;
  return std::min(line.find_first_not_of(" \t"), line.size());
}

std::string quote_with_caret(std::string_view line, size_t offset, bool colour) {
  const size_t first = offset - std::min(offset, context_bytes);
  std::string shown = first ? "..." : "";
  append_quoted(shown, line.substr(first, offset - first));
  const std::string indentation(width_of(shown), ' ');
  append_quoted(shown, line.substr(offset, context_bytes));
  if (line.size() - offset > context_bytes) shown += "...";
  return fmt::format("{}\n{}{}\n", shown, indentation, paint("^", "1;32", colour));
}

}  // namespace

std::string_view name_of(Severity severity) { return styles[static_cast<size_t>(severity)].name; }

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const size_t length = harmless_length(text);
    if (length)
      shown += text.substr(0, length);
    else
      shown += fmt::format("\\x{:02x}", static_cast<uint8_t>(text.front()));
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return shown;
}

std::string format_message(std::string_view where, Severity severity, std::string_view message, bool colour) {
  const SeverityStyle& style = styles[static_cast<size_t>(severity)];
  return fmt::format("{} {} {}\n", paint(printable(where) + ":", "1", colour),
                     paint(std::string(style.name) + ":", style.colour, colour),
                     paint(printable(message), "1", colour));
}

std::string DiagnosticPrinter::format(const Diagnostic& diagnostic) {
  const auto [file, number] = locate(source_, diagnostic.location.line);
  if (number == 0) return format_message(source_.name, diagnostic.severity, diagnostic.message, colour_);
  if (is_binary(source_))
    return format_message(fmt::format("{}+{:#x}", source_.name, offset_for_line(number)), diagnostic.severity,
                          diagnostic.message, colour_);

  if (&file != &source_ && file.text.empty())
    return format_message(fmt::format("{}:{}", file.name, number), diagnostic.severity, diagnostic.message, colour_);

  if (std::exchange(quoted_, &file) != &file) lines_ = lines_of(file.text);
  const LogPosition& start = file.start;
  const std::string_view line = number >= start.line ? line_at(lines_, number - start.line)
                                                     : line_at(lines_of(start.preamble), number - start.preamble_line);
  const size_t offset = caret_offset(line, diagnostic);
  const std::string where = fmt::format("{}:{}:{}", file.name, number, offset + 1);
  return format_message(where, diagnostic.severity, diagnostic.message, colour_) +
         quote_with_caret(line, offset, colour_);
}

}  // namespace aco
