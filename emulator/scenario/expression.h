// The formulas in which a scenario states values.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "compiler/syntax/cursor.h"
#include "emulator/dword.h"

namespace aco::emulator {

/// A value that has no width yet.
struct Number {
  enum class Kind : uint8_t {
    Integer,
    Bits,  ///< Written in hexadecimal, so it is not converted where a float is wanted.
    Real,
    Undefined,
  };

  Kind kind = Kind::Undefined;
  uint64_t bits = 0;

  /// A real becomes the float of that width. So does an integer if `as_float`; otherwise its upper bits are dropped.
  Qword in_bytes(unsigned bytes, bool as_float = false) const;
};

/// What a formula may depend on.
enum class Variable : uint8_t { Index, Lane, Wave, LocalX, LocalY, LocalZ, GroupX, GroupY, GroupZ };
using Variables = std::array<uint32_t, static_cast<size_t>(Variable::GroupZ) + 1>;

/// Where a buffer lies.
struct BufferPlace {
  std::string name;
  uint64_t address = 0;
  uint32_t bytes = 0;
};

/// Arithmetic on numbers and variables, with C's operators.
class Expression {
public:
  Expression() = default;
  explicit Expression(Number number) : terms_{{.number = number}} {}

  static Expression read(Cursor& cursor, std::span<const BufferPlace> buffers);
  /// Nothing if it divides an integer by zero.
  std::optional<Number> evaluate(const Variables& variables) const;
  /// Whether its value is a float, whatever the variables are.
  bool is_real() const;
  Location location() const { return location_; }

private:
  class Reader;

  /// One of a number, a variable, or an operator that applies to the two values before it.
  struct Term {
    Number number;
    std::optional<Variable> variable;
    char symbol = 0;
  };
  std::vector<Term> terms_;
  Location location_;
};

/// One entry of a list: a formula, or several that share its place.
struct Item {
  std::vector<Expression> parts;
  Location location;
};

/// The name of a buffer that is declared above.
BufferPlace read_buffer_name(Cursor& cursor, std::span<const BufferPlace> buffers);
std::array<uint32_t, 4> descriptor_of(const BufferPlace& buffer, uint32_t stride);
inline constexpr uint32_t max_stride = 0x3fff;

/// "1, 4..7, 0.5 x3, (1.0, 2.0), lane * 2, descriptor(data)", with ranges and repetitions written out.
std::vector<Item> read_items(Cursor& cursor, std::span<const BufferPlace> buffers);

}  // namespace aco::emulator
