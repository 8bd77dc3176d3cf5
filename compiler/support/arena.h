#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>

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

  /// New memory of `size` bytes, which starts with a copy of the `kept` bytes at `old`.
  void* reallocate(const void* old, size_t kept, size_t size, size_t alignment);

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
  [[gnu::cold]] void* allocate_in_new_chunk(size_t size);
  static void free_chunks(Chunk* chunk);

  Chunk* newest_ = nullptr;
  std::byte* next_ = nullptr;
  std::byte* end_ = nullptr;
};

}  // namespace aco
