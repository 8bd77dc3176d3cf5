#include "parser/excerpt.h"

namespace aco {
namespace {

uint32_t count_newlines(std::string_view text) {
  // Compilers use vector instructions for a loop of a fixed length with a narrow sum.
  constexpr size_t stride = 128;
  uint32_t total = 0;
  for (; text.size() >= stride; text.remove_prefix(stride)) {
    uint8_t count = 0;
    for (size_t i = 0; i < stride; ++i)
      count += text[i] == '\n';
    total += count;
  }
  return total + static_cast<uint32_t>(std::ranges::count(text, '\n'));
}

}  // namespace

void Excerpt::skip(size_t size) {
  first_line += count_newlines(text.substr(0, size));
  text.remove_prefix(size);
}

}  // namespace aco
