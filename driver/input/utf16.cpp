#include "driver/input/utf16.h"

#include <algorithm>
#include <cctype>
#include <cerrno>

namespace aco {

std::optional<std::endian> Utf16Decoder::recognise(std::string_view bytes) {
  const auto opens_with_ascii = [&](size_t low_byte) {
    constexpr size_t telling_bytes = 16;
    for (size_t i = 0; i < telling_bytes; i += 2) {
      if (i + 1 >= bytes.size() || bytes[i + 1 - low_byte] != 0) return false;
      const auto character = static_cast<unsigned char>(bytes[i + low_byte]);
      if (!std::isprint(character) && !std::isspace(character) && character != '\x1b') return false;
    }
    return true;
  };
  if (bytes.starts_with("\xff\xfe") || opens_with_ascii(0)) return std::endian::little;
  if (bytes.starts_with("\xfe\xff") || opens_with_ascii(1)) return std::endian::big;
  return std::nullopt;
}

Utf16Decoder::~Utf16Decoder() {
  if (is_available()) iconv_close(converter_);
}

void Utf16Decoder::decode(std::string& text, size_t start) {
  constexpr std::string_view replacement = "\ufffd";
  constexpr size_t unit_bytes = 2;
  pending_.append(text, start);
  text.resize(start + pending_.size() / unit_bytes * replacement.size());

  char* input = pending_.data();
  char* output = text.data() + start;
  size_t input_left = pending_.size();
  size_t room = text.size() - start;
  while (iconv(converter_, &input, &input_left, &output, &room) == static_cast<size_t>(-1) && errno == EILSEQ) {
    output = std::ranges::copy(replacement, output).out;
    room -= replacement.size();
    input += unit_bytes;
    input_left -= unit_bytes;
  }
  text.resize(text.size() - room);
  pending_.erase(0, pending_.size() - input_left);
}

}  // namespace aco
