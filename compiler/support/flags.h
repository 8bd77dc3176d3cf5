#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>

namespace aco {

/// A byte in a hot record. A store to a `uint8_t` may change any object, so the C++ compiler would reload all it knows.
using StoredByte = char8_t;

/// A set of the members of `Enum`, which number its bits from 0.
template <typename Enum, typename Word = uint8_t>
class Flags {
public:
  constexpr Flags() = default;
  constexpr Flags(Enum member) : bits_(static_cast<Word>(Word{1} << static_cast<unsigned>(member))) {}
  template <std::same_as<Enum>... More>
  constexpr Flags(Enum first, Enum second, More... more)
      : bits_(((Flags(first).bits_ | Flags(second).bits_) | ... | Flags(more).bits_)) {}
  static constexpr Flags from_bits(Word bits) {
    Flags flags;
    flags.bits_ = bits;
    return flags;
  }

  constexpr Word bits() const { return bits_; }
  constexpr bool empty() const { return bits_ == 0; }
  constexpr bool has(Enum member) const { return has_any(member); }
  constexpr bool has_any(Flags others) const { return (bits_ & others.bits_) != 0; }
  constexpr bool has_all(Flags others) const { return (bits_ & others.bits_) == others.bits_; }
  constexpr Flags without(Flags others) const { return from_bits(static_cast<Word>(bits_ & ~others.bits_)); }
  constexpr void set(Flags members, bool value = true) { *this = value ? *this | members : without(members); }

  friend constexpr Flags operator|(Flags a, Flags b) { return from_bits(a.bits_ | b.bits_); }
  friend constexpr Flags operator&(Flags a, Flags b) { return from_bits(a.bits_ & b.bits_); }
  constexpr Flags& operator|=(Flags others) { return *this = *this | others; }
  constexpr bool operator==(const Flags&) const = default;

private:
  std::conditional_t<sizeof(Word) == 1, StoredByte, Word> bits_ = 0;
};

}  // namespace aco
