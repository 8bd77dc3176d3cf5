#include "test/fuzz/mutations.h"

#include <algorithm>
#include <cctype>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <random>
#include <vector>

namespace aco {
namespace {

using Pieces = std::vector<std::string_view>;

constexpr uint32_t edge_numbers[] = {0,  1,  2,   3,   4,   5,    7,     8,     16,         31,         32,
                                     63, 64, 106, 255, 256, 4096, 65535, 65536, 0x7fffffff, 0x80000000, 0xffffffff};

/// Cuts `input` into pieces, whose lengths `length_of` finds from what is left.
template <typename Measure>
Pieces split(std::string_view input, Measure length_of) {
  Pieces pieces;
  for (; !input.empty(); input.remove_prefix(pieces.back().size()))
    pieces.push_back(input.substr(0, std::max<size_t>(length_of(input), 1)));
  return pieces;
}

std::string join(const Pieces& pieces) {
  std::string whole;
  for (const std::string_view piece : pieces)
    whole += piece;
  return whole;
}

uint32_t word_of(std::string_view bytes) {
  uint32_t word = 0;
  std::memcpy(&word, bytes.data(), std::min(bytes.size(), sizeof word));
  return word;
}

Pieces words_of(std::string_view input) {
  return split(input, [](std::string_view) { return sizeof(uint32_t); });
}

class Mutator {
public:
  explicit Mutator(unsigned seed) : random_(seed) {}

  size_t below(size_t count) { return random_() % count; }
  uint32_t edge_number() { return edge_numbers[below(std::size(edge_numbers))]; }

  /// Mostly a near one, since what is near is likely to make sense.
  size_t other_than(size_t index, size_t count) {
    constexpr size_t reach = 24;
    return below(4) ? std::min(count - 1, index - std::min(index, reach / 2) + below(reach)) : below(count);
  }

  std::string rearrange(Pieces pieces) {
    const size_t from = below(pieces.size());
    const size_t to = other_than(from, pieces.size());
    const std::string_view piece = pieces[from];
    const size_t action = below(3);
    if (action != 0) pieces[from] = {};
    if (action != 1) pieces.insert(pieces.begin() + static_cast<ptrdiff_t>(to), piece);
    return join(pieces);
  }

  std::string change_word(Pieces words) {
    const size_t index = below(words.size());
    const uint32_t old = word_of(words[index]);
    const uint32_t choices[] = {edge_number(), old + 1, old - 1, old ^ 1U << below(32),
                                word_of(words[other_than(index, words.size())])};
    words[index] = {reinterpret_cast<const char*>(&choices[below(std::size(choices))]), sizeof old};
    return join(words);
  }

  /// A token gives way to another that starts alike: a temporary, a number, a register class, an opcode of its unit.
  std::string change_token(Pieces tokens) {
    const auto kind_of = [](std::string_view token) { return std::isdigit(token[0] & 0xff) ? '0' : token[0]; };
    constexpr int attempts = 64;
    for (int attempt = 0; attempt < attempts; ++attempt) {
      std::string_view& token = tokens[below(tokens.size())];
      if (kind_of(token) == '0' && below(2)) {
        const std::string number = std::to_string(edge_number());
        token = number;
        return join(tokens);
      }
      for (int other = 0; other < attempts && token.size() > 1; ++other) {
        const std::string_view substitute = tokens[below(tokens.size())];
        if (substitute == token || kind_of(substitute) != kind_of(token)) continue;
        token = substitute;
        return join(tokens);
      }
    }
    return join(tokens);
  }

private:
  std::mt19937 random_;
};

size_t line_length(std::string_view text) { return std::min(text.find('\n'), text.size()) + 1; }

size_t token_length(std::string_view text) {
  const auto is_inside = [](char each) { return std::isalnum(each & 0xff) || each == '_' || each == '%'; };
  return std::ranges::find_if_not(text, is_inside) - text.begin();
}

}  // namespace

std::string mutate_text(std::string_view input, unsigned seed) {
  Mutator mutator(seed);
  return mutator.below(3) ? mutator.change_token(split(input, token_length))
                          : mutator.rearrange(split(input, line_length));
}

std::string mutate_words(std::string_view input, unsigned seed) {
  Mutator mutator(seed);
  return mutator.below(4) ? mutator.change_word(words_of(input)) : mutator.rearrange(words_of(input));
}

std::string mutate_spirv(std::string_view input, unsigned seed) {
  constexpr size_t header_bytes = 20;
  const auto instruction_length = [&](std::string_view rest) {
    return rest.size() == input.size() ? header_bytes : sizeof(uint32_t) * (word_of(rest) >> 16);
  };
  Mutator mutator(seed);
  return mutator.below(3) ? mutator.change_word(words_of(input)) : mutator.rearrange(split(input, instruction_length));
}

}  // namespace aco
