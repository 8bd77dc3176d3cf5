#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

namespace aco {

/// A bump allocator. Nothing is freed singly, and no destructor runs.
class Arena {
public:
  Arena() = default;
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();

  void* allocate(size_t size, size_t alignment) {
    const size_t padding = -reinterpret_cast<uintptr_t>(next_) & (alignment - 1);
    if (size + padding > static_cast<size_t>(end_ - next_)) return allocate_in_new_chunk(size);
    std::byte* start = next_ + padding;
    next_ = start + size;
    return start;
  }

  /// `count` copies of `value`.
  template <typename T>
  std::span<T> make_array(size_t count, const T& value) {
    T* first = allocate_for<T>(count);
    std::uninitialized_fill_n(first, count, value);
    return {first, count};
  }
  template <typename T>
  std::span<T> make_array(size_t count) {
    T* first = allocate_for<T>(count);
    std::uninitialized_value_construct_n(first, count);
    return {first, count};
  }

  /// Ends the life of everything allocated, and keeps one chunk that would hold it all.
  void reset();

private:
  struct Chunk;

  template <typename T>
  T* allocate_for(size_t count) {
    static_assert(std::is_trivially_destructible_v<T>);
    return static_cast<T*>(allocate(count * sizeof(T), alignof(T)));
  }
  void* allocate_in_new_chunk(size_t size);
  static void free_chunks(Chunk* chunk);

  Chunk* newest_ = nullptr;
  std::byte* next_ = nullptr;
  std::byte* end_ = nullptr;
};

/// Lets a standard container live in an arena: `ArenaVector<int> numbers(arena);`.
template <typename T>
class ArenaAllocator {
public:
  using value_type = T;
  using propagate_on_container_move_assignment = std::true_type;
  using propagate_on_container_swap = std::true_type;

  ArenaAllocator(Arena& arena) : arena_(&arena) {}
  template <typename U>
  ArenaAllocator(const ArenaAllocator<U>& other) : arena_(&other.arena()) {}

  T* allocate(size_t count) { return static_cast<T*>(arena_->allocate(count * sizeof(T), alignof(T))); }
  void deallocate(T* /*first*/, size_t /*count*/) {}
  Arena& arena() const { return *arena_; }
  bool operator==(const ArenaAllocator&) const = default;

private:
  Arena* arena_;
};

template <typename T>
using ArenaVector = std::vector<T, ArenaAllocator<T>>;

}  // namespace aco
