#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "compiler/ir/constraints.h"

namespace aco::ra {

/// Consecutive registers, by `PhysReg::index`.
struct Window {
  unsigned first = 0;
  unsigned end = 0;

  constexpr bool contains(RegRange range) const {
    return first <= range.first.index() && range.first.index() + range.dwords() <= end;
  }
};

/// The lowest aligned registers in `window`, outside `busy`, that hold a value of the class and satisfy `accept`.
template <typename Predicate>
PhysReg find_gap(const RegSet& busy, Window window, RegClass reg_class, Predicate accept) {
  const unsigned dwords = reg_class.dwords();
  const unsigned alignment = alignment_of(reg_class);
  for (unsigned index = window.first;; index += alignment) {
    index = (busy.next_absent(index) + alignment - 1) & -alignment;
    if (index + dwords > window.end) return {};
    if (!busy.test_any(index, dwords) && accept(PhysReg(index))) return PhysReg(index);
  }
}
inline PhysReg find_gap(const RegSet& busy, Window window, RegClass reg_class) {
  return find_gap(busy, window, reg_class, [](PhysReg) { return true; });
}

/// Which value each byte of the registers holds.
class RegisterFile {
public:
  /// Stands for a result that has a register and no temporary.
  static constexpr TempId nameless{0};

  /// The registers of which any byte is taken.
  const RegSet& busy() const { return busy_; }
  TempId owner(PhysReg reg) const { return owners_[reg.address()]; }

  bool is_free(RegRange range) const {
    return !busy_.intersects(range) || (!is_whole(range) && holds_only(range, TempId()));
  }
  /// Whether every byte is free or belongs to `value`.
  bool holds_only(RegRange range, TempId value) const {
    return std::ranges::all_of(std::span(owners_).subspan(range.first.address(), range.bytes),
                               [&](TempId each) { return !each || each == value; });
  }

  void take(RegRange range, TempId value) {
    if (!is_whole(range)) return take_bytes(range, value);
    busy_.set(range.first.index(), range.bytes / 4);
    fill_dwords(range, value);
  }
  void release(RegRange range) {
    if (!is_whole(range)) return release_bytes(range);
    busy_.reset(range.first.index(), range.bytes / 4);
    fill_dwords(range, TempId());
  }
  void clear() {
    busy_.for_each([&](unsigned index) { fill_dword(index, TempId()); });
    busy_.clear();
  }

  /// Calls `visit` once with each value, from the lowest register up.
  template <typename Visitor>
  void for_each_value(Visitor visit) const {
    TempId previous;
    busy_.for_each([&](unsigned index) {
      for (const TempId value : std::span(owners_).subspan(size_t{4} * index, 4)) {
        if (!value || value == previous) continue;
        previous = value;
        visit(value);
      }
    });
  }

private:
  static constexpr bool is_whole(RegRange range) { return (range.first.address() | range.bytes) % 4 == 0; }

  void fill_dword(unsigned index, TempId value) { std::fill_n(&owners_[size_t{4} * index], 4, value); }
  void fill_dwords(RegRange range, TempId value) {
    fill_dword(range.first.index(), value);
    for (unsigned i = 1; i < range.bytes / 4; ++i)
      fill_dword(range.first.index() + i, value);
  }
  void take_bytes(RegRange range, TempId value);
  void release_bytes(RegRange range);

  RegSet busy_;
  std::array<TempId, size_t{4} * PhysReg::count> owners_;
};

}  // namespace aco::ra
