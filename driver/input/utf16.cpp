#include "driver/input/utf16.h"

#include <algorithm>
#include <cerrno>

namespace aco {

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
