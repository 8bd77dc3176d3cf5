#pragma once

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <iterator>
#include <memory>
#include <utility>

#include "compiler/support/arena.h"

namespace aco {

/// Like `std::vector`, but in an arena: `ArenaVector<int> numbers(arena);`.
///
/// Elements are moved as bytes and never destroyed, and memory that it outgrows stays valid. So it needs no code per
/// type for growing, and an element of its own is safe to push.
template <typename T>
class ArenaVector {
public:
  using value_type = T;
  using iterator = T*;
  using const_iterator = const T*;

  ArenaVector(Arena& arena) : arena_(&arena) {}
  ArenaVector(size_t count, Arena& arena) : arena_(&arena) { resize(count); }
  ArenaVector(size_t count, const T& value, Arena& arena) : arena_(&arena) { resize(count, value); }
  template <std::forward_iterator Iterator>
  ArenaVector(Iterator first, Iterator last, Arena& arena) : arena_(&arena) {
    assign(first, last);
  }
  ArenaVector(std::initializer_list<T> values, Arena& arena) : ArenaVector(values.begin(), values.end(), arena) {}
  ArenaVector(const ArenaVector& other) : ArenaVector(other.begin(), other.end(), *other.arena_) {}
  ArenaVector(ArenaVector&& other) noexcept : arena_(other.arena_) { swap(other); }
  /// It stays in its own arena.
  ArenaVector& operator=(const ArenaVector& other) {
    if (this != &other) assign(other.begin(), other.end());
    return *this;
  }
  ArenaVector& operator=(ArenaVector&& other) noexcept {
    ArenaVector(std::move(other)).swap(*this);
    return *this;
  }
  ArenaVector& operator=(std::initializer_list<T> values) {
    assign(values.begin(), values.end());
    return *this;
  }
  void swap(ArenaVector& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
    std::swap(arena_, other.arena_);
  }

  size_t size() const { return size_; }
  size_t capacity() const { return capacity_; }
  bool empty() const { return size_ == 0; }
  T* data() { return data_; }
  const T* data() const { return data_; }
  T* begin() { return data_; }
  const T* begin() const { return data_; }
  T* end() { return data_ + size_; }
  const T* end() const { return data_ + size_; }
  auto rbegin() { return std::reverse_iterator(end()); }
  auto rbegin() const { return std::reverse_iterator(end()); }
  auto rend() { return std::reverse_iterator(begin()); }
  auto rend() const { return std::reverse_iterator(begin()); }
  T& operator[](size_t index) { return *at(index); }
  const T& operator[](size_t index) const { return *at(index); }
  T& front() { return *at(0); }
  const T& front() const { return *at(0); }
  T& back() { return *at(size() - 1); }
  const T& back() const { return *at(size() - 1); }

  bool operator==(const ArenaVector& other) const { return std::ranges::equal(*this, other); }

  void reserve(size_t count) {
    if (count > capacity_) move_to_room_for(count);
  }
  void clear() { size_ = 0; }
  void pop_back() {
    assert(size_ != 0);
    --size_;
  }
  void push_back(const T& value) { emplace_back(value); }
  void push_back(T&& value) { emplace_back(std::move(value)); }
  template <typename... Args>
  T& emplace_back(Args&&... args) {
    if (size_ == capacity_) [[unlikely]]
      grow_for(size() + 1);
    return *std::construct_at(data_ + size_++, std::forward<Args>(args)...);
  }

  void resize(size_t count) {
    if (count <= size_) return truncate(count);
    T* first = extend_to(count);
    std::uninitialized_value_construct(first, end());
  }
  void resize(size_t count, const T& value) {
    if (count <= size_) return truncate(count);
    T* first = extend_to(count);
    std::uninitialized_fill(first, end(), value);
  }
  void assign(size_t count, const T& value) {
    clear();
    resize(count, value);
  }
  template <std::forward_iterator Iterator>
  void assign(const Iterator& first, const Iterator& last) {
    clear();
    extend_to(std::distance(first, last));
    std::uninitialized_copy(first, last, data_);
  }

  T* insert(const T* place, T value) { return std::construct_at(open_gap(place, 1), std::move(value)); }
  T* insert(const T* place, size_t count, T value) {
    T* gap = open_gap(place, count);
    std::uninitialized_fill_n(gap, count, value);
    return gap;
  }
  /// The range must not be its own.
  template <std::forward_iterator Iterator>
  T* insert(const T* place, Iterator first, Iterator last) {
    T* gap = open_gap(place, std::distance(first, last));
    std::uninitialized_copy(first, last, gap);
    return gap;
  }
  T* insert(const T* place, std::initializer_list<T> values) { return insert(place, values.begin(), values.end()); }

  T* erase(const T* place) { return erase(place, place + 1); }
  T* erase(const T* first, const T* last) {
    assert(begin() <= first && first <= last && last <= end());
    T* gap = data_ + (first - data_);
    if (first != last) size_ = std::move(gap + (last - first), end(), gap) - data_;
    return gap;
  }

private:
  T* at(size_t index) const {
    assert(index < size_);
    return data_ + index;
  }

  void truncate(size_t count) { size_ = count; }
  void move_to_room_for(size_t count) {
    static_assert(std::is_trivially_destructible_v<T>);
    const auto* old = static_cast<const void*>(data_);
    data_ = static_cast<T*>(arena_->reallocate(old, size_ * element_bytes(), count * element_bytes(), alignof(T)));
    capacity_ = count;
  }
  [[gnu::noinline]] void grow_for(size_t count) {
    constexpr size_t least_bytes = 16;
    move_to_room_for(std::max({count, 2 * capacity(), least_bytes / element_bytes()}));
  }
  /// Returns the first of the new places, which hold nothing yet.
  T* extend_to(size_t count) {
    if (count > capacity_) grow_for(count);
    return data_ + std::exchange(size_, count);
  }
  T* open_gap(const T* place, size_t count) {
    assert(begin() <= place && place <= end());
    const size_t index = place - data_;
    const T* old_end = extend_to(size_ + count);
    T* gap = data_ + index;
    const auto* tail = static_cast<const void*>(gap);
    if (gap != old_end) std::memmove(static_cast<void*>(gap + count), tail, (old_end - gap) * element_bytes());
    return gap;
  }
  static constexpr size_t element_bytes() { return sizeof(T[1]); }

  T* data_ = nullptr;
  uint32_t size_ = 0;
  uint32_t capacity_ = 0;
  Arena* arena_;
};

/// These return how many they removed.
template <typename T, typename Predicate>
size_t erase_if(ArenaVector<T>& vector, Predicate is_unwanted) {
  const size_t old_size = vector.size();
  vector.erase(std::ranges::remove_if(vector, is_unwanted).begin(), vector.end());
  return old_size - vector.size();
}
template <typename T, typename Value>
size_t erase(ArenaVector<T>& vector, Value unwanted) {
  return erase_if(vector, [&](const T& each) { return each == unwanted; });
}

}  // namespace aco
