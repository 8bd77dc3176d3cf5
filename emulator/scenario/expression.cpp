#include "emulator/scenario/expression.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <limits>

#include "compiler/support/arithmetic.h"
#include "compiler/support/spelling.h"
#include "emulator/alu/floats.h"

namespace aco::emulator {
namespace {

using Kind = Number::Kind;

constexpr unsigned max_nesting = 64;
constexpr int64_t max_items = 1 << 16;

constexpr std::string_view variable_names[] = {"index",   "lane",    "wave",    "local_x", "local_y",
                                               "local_z", "group_x", "group_y", "group_z"};

/// An operator is known by its first character.
struct Operator {
  std::string_view spelling;
  unsigned precedence;
  bool takes_reals;
};
constexpr Operator operators[] = {{"|", 1, false}, {"^", 2, false}, {"&", 3, false}, {"<<", 4, false}, {">>", 4, false},
                                  {"+", 5, true},  {"-", 5, true},  {"*", 6, true},  {"/", 6, true},   {"%", 6, false}};

Number integer(uint64_t bits) { return {Kind::Integer, bits}; }
Number real(double value) { return {Kind::Real, std::bit_cast<uint64_t>(value)}; }

double as_double(Number number) {
  return number.kind == Kind::Real ? std::bit_cast<double>(number.bits)
                                   : static_cast<double>(static_cast<int64_t>(number.bits));
}

std::optional<Number> apply(char symbol, Number left, Number right) {
  if (left.kind == Kind::Undefined || right.kind == Kind::Undefined) return Number();
  if (left.kind == Kind::Real || right.kind == Kind::Real) {
    const double x = as_double(left);
    const double y = as_double(right);
    return real(symbol == '+' ? x + y : symbol == '-' ? x - y : symbol == '*' ? x * y : x / y);
  }
  const uint64_t x = left.bits;
  const uint64_t y = right.bits;
  switch (symbol) {
  case '|': return integer(x | y);
  case '^': return integer(x ^ y);
  case '&': return integer(x & y);
  case '<': return integer(y < 64 ? x << y : 0);
  case '>': return integer(y < 64 ? x >> y : 0);
  case '+': return integer(x + y);
  case '-': return integer(x - y);
  case '*': return integer(x * y);
  default: break;
  }
  if (y == 0) return std::nullopt;
  // The least integer divided by -1 would trap.
  const uint64_t quotient = y == ~uint64_t{0} ? -x : static_cast<int64_t>(x) / static_cast<int64_t>(y);
  return integer(symbol == '/' ? quotient : x - quotient * y);
}

Number read_literal(Cursor& cursor) {
  const bool is_hex = cursor.accept("0x");
  const std::string_view text = cursor.rest();
  Number number{is_hex ? Kind::Bits : Kind::Integer};
  std::from_chars_result end = std::from_chars(text.begin(), text.end(), number.bits, is_hex ? 16 : 10);
  const std::string_view tail = text.substr(end.ptr - text.begin());
  if ((tail.starts_with('.') && !tail.starts_with("..")) || tail.starts_with(is_hex ? 'p' : 'e')) {
    double value = 0;
    end =
        std::from_chars(text.begin(), text.end(), value, is_hex ? std::chars_format::hex : std::chars_format::general);
    number = real(value);
  }
  if (end.ec == std::errc::result_out_of_range)
    cursor.fail("this number does not fit 64 bits");
  else if (end.ec != std::errc())
    cursor.fail_expecting("a digit");
  else
    cursor.advance(end.ptr - text.begin());
  return number;
}

/// The "(name" of `address(name)` and `descriptor(name, 16)`.
BufferPlace read_buffer_argument(Cursor& cursor, std::span<const BufferPlace> buffers) {
  cursor.expect("(");
  return read_buffer_name(cursor, buffers);
}

std::vector<Expression> read_descriptor(Cursor& cursor, std::span<const BufferPlace> buffers) {
  const BufferPlace buffer = read_buffer_argument(cursor, buffers);
  const auto stride = static_cast<uint32_t>(cursor.accept_comma() ? cursor.number(0, max_stride, "the stride") : 0);
  cursor.expect(")");
  std::vector<Expression> dwords;
  for (const uint32_t bits : descriptor_of(buffer, stride))
    dwords.emplace_back(Number{Kind::Bits, bits});
  return dwords;
}

/// Whether a parenthesis is next that holds a comma.
bool at_tuple(const Cursor& cursor) {
  unsigned depth = 0;
  for (const char character : cursor.rest()) {
    depth += (character == '(') - (character == ')');
    if (depth == 0 || (depth == 1 && character == ',')) return depth != 0;
  }
  return false;
}

/// Whether something like "-3..4" is next.
bool at_range(Cursor cursor) {
  cursor.accept('-');
  return is_digit(cursor.peek()) && !cursor.word().empty() && cursor.accept("..");
}

void read_range(Cursor& cursor, std::vector<Item>& items) {
  const Location location = cursor.location();
  const int64_t first = cursor.number(INT32_MIN, UINT32_MAX, "the start of a range");
  cursor.expect("..");
  const int64_t last = cursor.number(first - max_items, first + max_items, "the end of this range");
  for (int64_t step = 0; step <= std::abs(last - first) && !cursor.failed(); ++step)
    items.push_back({{Expression(integer(first <= last ? first + step : first - step))}, location});
}

Item read_item(Cursor& cursor, std::span<const BufferPlace> buffers) {
  Item item{.location = cursor.location()};
  if (cursor.accept_word("descriptor")) {
    item.parts = read_descriptor(cursor, buffers);
  } else if (at_tuple(cursor)) {
    cursor.expect("(");
    do {
      item.parts.push_back(Expression::read(cursor, buffers));
    } while (cursor.accept_comma());
    cursor.expect(")");
  } else {
    item.parts.push_back(Expression::read(cursor, buffers));
  }
  return item;
}

}  // namespace

/// Precedence climbing, into postfix order.
class Expression::Reader {
public:
  Reader(Cursor& cursor, std::span<const BufferPlace> buffers, Expression& expression)
      : cursor_(cursor), buffers_(buffers), terms_(expression.terms_) {}

  void read(unsigned least_precedence, unsigned depth) {
    const size_t start = terms_.size();
    read_operand(depth);
    while (!cursor_.at_end()) {
      const Operator* next = std::ranges::find_if(
          operators, [&](const Operator& candidate) { return cursor_.rest().starts_with(candidate.spelling); });
      if (next == std::end(operators) || next->precedence < least_precedence) return;
      const Location place = cursor_.location();
      cursor_.advance(next->spelling.size());
      read(next->precedence + 1, depth);
      if (!next->takes_reals && last_real_ > start) cursor_.fail_at(place, "'{}' needs integers", next->spelling);
      terms_.push_back({.symbol = next->spelling.front()});
    }
  }

private:
  void push(Number number) {
    terms_.push_back({.number = number});
    if (number.kind == Kind::Real) last_real_ = terms_.size();
  }

  void read_operand(unsigned depth) {
    cursor_.skip_spaces();
    if (depth > max_nesting) return cursor_.fail("this formula is nested too deeply");
    if (cursor_.accept('-')) {
      // A product, since 0 - 0.0 would lose the sign.
      push(integer(~uint64_t{0}));
      read_operand(depth + 1);
      terms_.push_back({.symbol = '*'});
    } else if (cursor_.accept('(')) {
      read(0, depth + 1);
      cursor_.expect(")");
    } else if (is_digit(cursor_.peek())) {
      push(read_literal(cursor_));
    } else if (cursor_.accept('?')) {
      push({});
    } else {
      read_word();
    }
  }

  void read_word() {
    if (cursor_.accept_word("inf")) return push(real(std::numeric_limits<double>::infinity()));
    if (cursor_.accept_word("nan")) return push(real(std::numeric_limits<double>::quiet_NaN()));
    if (cursor_.accept_word("address")) {
      push({Kind::Bits, read_buffer_argument(cursor_, buffers_).address});
      return cursor_.expect(")");
    }
    if (!is_letter(cursor_.peek())) return cursor_.fail_expecting("a value");
    terms_.push_back({.variable = static_cast<Variable>(cursor_.one_of(variable_names, "variable"))});
  }

  Cursor& cursor_;
  std::span<const BufferPlace> buffers_;
  std::vector<Term>& terms_;
  /// How many terms there were after the last float.
  size_t last_real_ = 0;
};

Expression Expression::read(Cursor& cursor, std::span<const BufferPlace> buffers) {
  Expression expression;
  cursor.skip_spaces();
  expression.location_ = cursor.location();
  Reader(cursor, buffers, expression).read(0, 0);
  const bool is_constant =
      std::ranges::none_of(expression.terms_, [](const Term& term) { return term.variable.has_value(); });
  if (!cursor.failed() && is_constant && !expression.evaluate({}))
    cursor.fail_at(expression.location_, "this formula divides by zero");
  return cursor.failed() ? Expression(Number()) : expression;
}

std::optional<Number> Expression::evaluate(const Variables& variables) const {
  std::vector<Number> stack;
  for (const Term& term : terms_) {
    if (!term.symbol) {
      stack.push_back(term.variable ? integer(variables[static_cast<size_t>(*term.variable)]) : term.number);
      continue;
    }
    const Number right = stack.back();
    stack.pop_back();
    const std::optional<Number> result = apply(term.symbol, stack.back(), right);
    if (!result) return std::nullopt;
    stack.back() = *result;
  }
  return stack.empty() ? Number() : stack.back();
}

bool Expression::is_real() const {
  return std::ranges::any_of(terms_, [](const Term& term) { return term.number.kind == Kind::Real; });
}

Qword Number::in_bytes(unsigned bytes, bool as_float) const {
  const uint64_t mask = low_bits(8 * bytes);
  if (kind == Kind::Undefined) return {Qword::of(Dword::poison(), Dword::poison()).bits & mask, mask};
  if (kind == Kind::Real || (kind == Kind::Integer && as_float))
    return {FloatFormat(8 * bytes, {}).with_denormals(true).encode(as_double(*this))};
  return {bits & mask};
}

BufferPlace read_buffer_name(Cursor& cursor, std::span<const BufferPlace> buffers) {
  cursor.skip_spaces();
  const std::string_view name = cursor.peek_word();
  NearestName nearest(name);
  for (const BufferPlace& buffer : buffers) {
    if (buffer.name == name) {
      cursor.advance(name.size());
      cursor.skip_spaces();
      return buffer;
    }
    nearest.consider(buffer.name);
  }
  cursor.fail("no buffer '{}' is declared above this line{}", name, nearest.suggestion());
  return {};
}

std::array<uint32_t, 4> descriptor_of(const BufferPlace& buffer, uint32_t stride) {
  constexpr uint32_t channels_in_order = 0xfac;
  return {static_cast<uint32_t>(buffer.address),
          static_cast<uint32_t>(buffer.address >> 32 & low_bits(16)) | stride << 16,
          buffer.bytes / std::max(stride, 1U), channels_in_order};
}

std::vector<Item> read_items(Cursor& cursor, std::span<const BufferPlace> buffers) {
  std::vector<Item> items;
  cursor.skip_spaces();
  do {
    if (at_range(cursor)) {
      read_range(cursor, items);
    } else {
      const Item item = read_item(cursor, buffers);
      cursor.skip_spaces();
      items.insert(items.end(), cursor.accept('x') ? cursor.number(1, max_items, "a repetition") : 1, item);
    }
    if (std::ssize(items) > max_items) cursor.fail("a list has at most {} values; a formula can give more", max_items);
  } while (cursor.accept_comma());
  return items;
}

}  // namespace aco::emulator
