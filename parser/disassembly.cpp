// A disassembly has these lines, among labels and whatever other programs write to the log:
//
//   s_mov_b32 s41, 0x3c8eada3     ; bea903ff 3c8eada3
//   (then repeated 3 times)
//   [000032] 3f800000 00000000
#include "parser/disassembly.h"

#include <charconv>

#include "compiler/codec/emit.h"
#include "compiler/syntax/keywords.h"
#include "parser/log.h"

namespace aco {
namespace {

/// Nothing unless the text is words of eight hexadecimal digits, and no more.
std::vector<uint32_t> hex_words(std::string_view text) {
  constexpr size_t digits = 8;
  std::vector<uint32_t> words;
  for (text = trim(text); !text.empty(); text = trim(text.substr(digits))) {
    uint32_t word = 0;
    const char* end = std::from_chars(text.begin(), text.end(), word, 16).ptr;
    if (end - text.begin() != digits) return {};
    words.push_back(word);
  }
  return words;
}

class DisassemblyReader {
public:
  explicit DisassemblyReader(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

  std::optional<MachineCode> read(Excerpt rest) {
    const uint32_t title = rest.first_line - 1;
    while (!rest.empty()) {
      line_ = rest.first_line;
      if (!read_line(rest.take_line())) return std::nullopt;
    }
    if (code_.words.empty()) {
      diagnostics_.error({title}, "this disassembly has no instructions with their words");
      return std::nullopt;
    }
    code_.data_distance = 4 * (std::ssize(code_.words) + code_end_count);
    return std::move(code_);
  }

private:
  bool read_line(std::string_view whole) {
    constexpr std::string_view repetition = "(then repeated ";
    const std::string_view line = trim(whole);
    // Mesa ends the code with an empty line.
    if (line.empty()) code_.is_whole = !code_.words.empty();
    if (line == keywords::constant_data_title) in_data_ = true;
    if (in_data_) return !line.starts_with('[') || read_data(line);
    if (line.starts_with(repetition)) return repeat(line.substr(repetition.size()));

    const size_t comment = line.rfind(';');
    std::vector<uint32_t> words;
    if (comment != std::string_view::npos) words = hex_words(line.substr(comment + 1));
    if (words.empty())
      return code_.is_whole || !is_indented_instruction(whole) || fail("this instruction lacks its hexadecimal words");
    last_ = std::move(words);
    append_last();
    return true;
  }

  void append_last() {
    code_.words.insert(code_.words.end(), last_.begin(), last_.end());
    code_.lines.resize(code_.words.size(), line_);
    code_.is_whole = false;
  }

  bool repeat(std::string_view text) {
    constexpr uint64_t max_words = 1 << 24;
    uint32_t count = 0;
    std::from_chars(text.begin(), text.end(), count);
    if (count == 0 || last_.empty() || code_.words.size() + uint64_t{count} * last_.size() > max_words)
      return fail("this needs an instruction before it, and a count that keeps the code under 64 MiB");
    for (uint32_t i = 0; i < count; ++i)
      append_last();
    return true;
  }

  bool read_data(std::string_view row) {
    size_t offset = 0;
    const char* end = std::from_chars(row.begin() + 1, row.end(), offset).ptr;
    const std::string_view rest = row.substr(end - row.begin());
    const std::vector<uint32_t> words = rest.starts_with(']') ? hex_words(rest.substr(1)) : std::vector<uint32_t>();
    if (words.empty()) return true;
    if (offset != code_.data.size())
      return fail(fmt::format("this row is at offset {}, but {} bytes came before it", offset, code_.data.size()));
    for (const uint32_t word : words)
      for (unsigned byte = 0; byte < 4; ++byte)
        code_.data.push_back(static_cast<uint8_t>(word >> 8 * byte));
    return true;
  }

  bool fail(std::string_view message) {
    diagnostics_.error({line_}, "{}", message);
    return false;
  }

  Diagnostics& diagnostics_;
  MachineCode code_;
  /// The words of the last instruction.
  std::vector<uint32_t> last_;
  uint32_t line_ = 0;
  bool in_data_ = false;
};

}  // namespace

std::optional<MachineCode> read_disassembly(Excerpt dump, Diagnostics& diagnostics) {
  return DisassemblyReader(diagnostics).read(dump);
}

}  // namespace aco
