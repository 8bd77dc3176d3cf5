#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "compiler/support/arena.h"

namespace aco {

/// An index into one kind of table. A default id names nothing.
template <typename Tag>
class Id {
public:
  constexpr Id() = default;
  constexpr explicit Id(size_t index) : successor_(static_cast<uint32_t>(index) + 1) {}

  constexpr uint32_t index() const { return successor_ - 1; }
  constexpr explicit operator bool() const { return successor_ != 0; }
  constexpr auto operator<=>(const Id&) const = default;

private:
  uint32_t successor_ = 0;  // The index plus one, so that zeroed memory names nothing.
};

/// A vector that only its own kind of id can index.
template <typename Key, typename T>
class IdVector : public std::vector<T> {
public:
  using std::vector<T>::vector;

  decltype(auto) operator[](Key id) { return std::vector<T>::operator[](id.index()); }
  decltype(auto) operator[](Key id) const { return std::vector<T>::operator[](id.index()); }
  Key next_id() const { return Key(this->size()); }
};

/// A side table of fixed size in an arena: `IdTable<BlockId, int> depth(scratch, program.blocks.size());`.
template <typename Key, typename T>
class IdTable {
public:
  IdTable() = default;
  IdTable(Arena& arena, size_t size) : entries_(arena.make_array<T>(size)) {}
  IdTable(Arena& arena, size_t size, const T& value) : entries_(arena.make_array<T>(size, value)) {}

  T& operator[](Key id) { return entries_[id.index()]; }
  const T& operator[](Key id) const { return entries_[id.index()]; }
  size_t size() const { return entries_.size(); }
  auto begin() const { return entries_.begin(); }
  auto end() const { return entries_.end(); }

private:
  std::span<T> entries_;
};

}  // namespace aco
