#include "compiler/support/arena.h"

#include <algorithm>
#include <new>
#include <utility>

namespace aco {

struct alignas(std::max_align_t) Arena::Chunk {
  Chunk* previous;
  size_t capacity;

  std::byte* start() { return reinterpret_cast<std::byte*>(this + 1); }
};

Arena::~Arena() { free_chunks(newest_); }

void Arena::reset() {
  if (!newest_) return;
  free_chunks(std::exchange(newest_->previous, nullptr));
  next_ = newest_->start();
}

void* Arena::allocate_in_new_chunk(size_t size) {
  constexpr size_t first_capacity = size_t{32} << 10;
  const size_t capacity = std::max(size, newest_ ? 2 * newest_->capacity : first_capacity);
  newest_ = new (::operator new(sizeof(Chunk) + capacity)) Chunk{newest_, capacity};
  next_ = newest_->start() + size;
  end_ = newest_->start() + capacity;
  return newest_->start();
}

void Arena::free_chunks(Chunk* chunk) {
  while (chunk)
    ::operator delete(std::exchange(chunk, chunk->previous));
}

}  // namespace aco
