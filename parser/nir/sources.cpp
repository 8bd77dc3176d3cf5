#include "parser/nir/sources.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>

#include "compiler/support/plural.h"
#include "compiler/syntax/nir_keywords.h"
#include "parser/values.h"

namespace aco::nir {
namespace {

using Kind = WrittenSource::Kind;

/// Mesa repeats a constant's value after each use: "%3 (0x1)".
void skip_annotation(Cursor& cursor) {
  if (cursor.peek() != ' ' || cursor.peek(1) != '(') return;
  const std::string_view text = cursor.rest().substr(2);
  const bool is_value = is_digit(cursor.peek(2)) || text.starts_with('-') || text.starts_with("true") ||
                        text.starts_with("false") || text.starts_with("nan") || text.starts_with("inf");
  if (const size_t end = is_value ? text.find(')') : text.npos; end != text.npos) cursor.advance(end + 3);
}

void read_swizzle(Cursor& cursor, WrittenSource& written) {
  const Location place = cursor.location();
  const std::string_view word = cursor.word();
  const std::string_view letters = keywords::component_letters(word < "w" ? max_components : 4);
  if (word.empty() || word.size() > max_components || word.find_first_not_of(letters) != word.npos)
    return cursor.fail_at(place, "a swizzle has up to 16 of the letters xyzw or a to p, unlike '{}'", word);
  for (const char letter : word)
    written.swizzle.set(written.count++, letters.find(letter));
}

void read_number(Cursor& cursor, WrittenSource& written) {
  const bool is_negative = cursor.peek() == '-';
  const bool is_hexadecimal = cursor.accept("0x");
  const std::string_view text = cursor.rest();
  std::from_chars_result result =
      std::from_chars(text.begin() + is_negative, text.end(), written.payload, is_hexadecimal ? 16 : 10);
  written.kind = is_hexadecimal ? Kind::Hexadecimal : is_negative ? Kind::Negative : Kind::Integer;
  const char next = cursor.peek(result.ptr - text.begin());
  if (!is_hexadecimal && (result.ec == std::errc::invalid_argument || next == '.' || next == 'e')) {
    double number = 0;
    result = std::from_chars(text.begin(), text.end(), number);
    written.kind = Kind::Float;
    written.payload = std::bit_cast<uint64_t>(number);
  }
  if (result.ec == std::errc::invalid_argument || is_word_character(cursor.peek(result.ptr - text.begin())))
    return cursor.fail_expecting("a value or a constant");
  cursor.advance(result.ptr - text.begin());
  if (result.ec != std::errc()) cursor.fail_at(written.place, "the number is out of range");
}

std::optional<uint64_t> float_of(double number, unsigned bits) {
  if (bits == 64) return std::bit_cast<uint64_t>(number);
  if (bits == 16 && !std::isfinite(number))
    return (std::signbit(number) ? 0x8000 : 0) | (std::isnan(number) ? 0x7e00 : 0x7c00);
  if (bits == 16) return to_half(number);
  const auto single = static_cast<float>(number);
  if (bits != 32 || std::isinf(single) != std::isinf(number)) return std::nullopt;
  return std::bit_cast<uint32_t>(single);
}

std::optional<uint64_t> bits_of(const WrittenSource& written, BaseType type, unsigned bits) {
  const uint64_t magnitude = written.payload;
  if (written.kind == Kind::Float) return float_of(std::bit_cast<double>(magnitude), bits);
  if (type == BaseType::Float && written.kind != Kind::Hexadecimal && bits > 8)
    return float_of((written.kind == Kind::Negative ? -1 : 1) * static_cast<double>(magnitude), bits);
  if (written.kind != Kind::Negative) return magnitude <= low_bits(bits) ? std::optional(magnitude) : std::nullopt;
  return magnitude <= uint64_t{1} << (bits - 1) ? std::optional(-magnitude & low_bits(bits)) : std::nullopt;
}

Instruction& with_divergence(Instruction& move) {
  move.marks.set(Mark::Divergent, std::ranges::any_of(move.sources, [](Source each) { return each->is_divergent(); }));
  return move;
}

}  // namespace

WrittenSource SourceReader::read(Cursor& cursor) {
  return cursor.peek() == '(' ? read_vector(cursor) : read_scalar(cursor);
}

WrittenSource SourceReader::read_scalar(Cursor& cursor) {
  WrittenSource written;
  written.place = cursor.location();
  if (cursor.peek() == '%') {
    written.label = read_label(cursor);
    if (cursor.failed()) return written;
    written.value = values_.find(written.label);
    if (written.value) written.bits = written.value->bits;
    skip_annotation(cursor);
    if (cursor.accept('.')) read_swizzle(cursor, written);
  } else if (const bool is_true = cursor.accept_word("true"); is_true || cursor.accept_word("false")) {
    written.kind = Kind::Hexadecimal;
    written.bits = 1;
    written.payload = is_true;
  } else {
    read_number(cursor, written);
    if (cursor.accept(':')) written.bits = read_bits(cursor);
  }
  return written;
}

WrittenSource SourceReader::read_vector(Cursor& cursor) {
  WrittenSource vector;
  vector.kind = Kind::Vector;
  vector.place = cursor.location();
  vector.payload = parts_.size();
  cursor.advance();
  cursor.skip_spaces();
  do {
    const WrittenSource& part = parts_.emplace_back(read_scalar(cursor));
    if (!vector.bits) vector.bits = part.bits;
  } while (++vector.count <= max_components && cursor.accept_comma());
  if (vector.count > 5 && vector.count != 8 && vector.count != 16)
    cursor.fail_at(vector.place, "a vector has up to 5 components, or 8, or 16");
  cursor.expect(")");
  return vector;
}

bool SourceReader::resolve_late(WrittenSource& written) {
  if (written.kind == Kind::Vector) {
    return std::ranges::all_of(parts_of(written), [&](WrittenSource& part) {
      if (!resolve(part)) return false;
      if (part.components() > 1) diagnostics_.error(part.place, "a part of a vector has one component");
      return part.components() == 1;
    });
  }
  if (written.kind != Kind::Value) return true;
  written.value = values_.find(written.label);
  if (!written.value) values_.report_missing(written.label, written.place, diagnostics_);
  return written.value != nullptr;
}

std::optional<uint64_t> SourceReader::constant_for(const WrittenSource& written, BaseType type, unsigned bits) {
  if (written.kind == Kind::Value || written.kind == Kind::Vector) {
    diagnostics_.error(written.place, "expected a constant");
    return std::nullopt;
  }
  const std::optional<uint64_t> value = bits_of(written, type, bits);
  if (!value) diagnostics_.error(written.place, "the constant does not fit a value of {}", counted(bits, "bit"));
  return value;
}

Source SourceReader::make_swizzled(const WrittenSource& written, BaseType type, unsigned bits, Builder& builder) {
  if (written.kind == Kind::Value) return {*written.value, written.swizzle};
  if (written.bits) bits = written.bits;
  if (written.kind == Kind::Vector) {
    Source parts[max_components];
    for (unsigned position = 0; position < written.count; ++position)
      parts[position] = make_swizzled(parts_of(written)[position], type, bits, builder);
    return with_divergence(builder.vector({parts, written.count}));
  }
  // A constant serves for every component.
  Source constant = builder.constant(constant_for(written, type, bits).value_or(0), bits);
  for (unsigned position = 0; position < max_components; ++position)
    constant.swizzle.set(position, 0);
  return constant;
}

Instruction& SourceReader::make_whole(const WrittenSource& written, BaseType type, unsigned bits, Builder& builder) {
  const Source source = make_swizzled(written, type, bits, builder);
  if (written.kind != Kind::Value || !written.count) return *source;
  return with_divergence(builder.alu(Op::mov, {source}, written.count));
}

}  // namespace aco::nir
