#include "compiler/support/arena.h"

#include <algorithm>
#include <cstring>
#include <new>
#include <utility>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace aco {

namespace {

// Under AddressSanitizer each allocation is a chunk, so that it sees overruns and uses after a reset.
#ifdef ACO_SANITIZE_ADDRESS
constexpr bool shares_chunks = false;
#else
constexpr bool shares_chunks = true;
#endif

constexpr size_t first_capacity = size_t{64} << 10;
/// Doubling without end would leave half the address space of a huge program unused, which counts under a memory cap.
constexpr size_t most_growth = size_t{32} << 20;

/// With small pages, a huge program spends much of its time on page faults and on misses of the TLB.
void ask_for_huge_pages([[maybe_unused]] std::byte* start, [[maybe_unused]] size_t size) {
#ifdef MADV_HUGEPAGE
  constexpr size_t huge_page = size_t{2} << 20;
  if (size < 2 * huge_page) return;
  const size_t skipped = -reinterpret_cast<uintptr_t>(start) % huge_page;
  madvise(start + skipped, (size - skipped) / huge_page * huge_page, MADV_HUGEPAGE);
#endif
}

}  // namespace

struct alignas(std::max_align_t) Arena::Chunk {
  Chunk* previous;
  size_t capacity;

  std::byte* start() { return reinterpret_cast<std::byte*>(this + 1); }
};

Arena::~Arena() { free_chunks(newest_); }

void* Arena::reallocate(const void* old, size_t kept, size_t size, size_t alignment) {
  void* memory = allocate(size, alignment);
  return kept == 0 ? memory : std::memcpy(memory, old, kept);
}

void Arena::reset() {
  if (!newest_) return;
  if (newest_->previous || !shares_chunks) {
    size_t used = next_ - newest_->start();
    for (const Chunk* chunk = newest_->previous; chunk; chunk = chunk->previous)
      used += chunk->capacity;
    free_chunks(std::exchange(newest_, nullptr));
    next_ = end_ = nullptr;
    if (!shares_chunks) return;
    allocate_in_new_chunk(used + used / 4);
  }
  next_ = newest_->start();
}

void* Arena::allocate_in_new_chunk(size_t size) {
  const size_t growth = newest_ ? std::min(2 * newest_->capacity, most_growth) : first_capacity;
  const size_t capacity = shares_chunks ? std::max(size, growth) : size;
  newest_ = new (::operator new(sizeof(Chunk) + capacity)) Chunk{newest_, capacity};
  ask_for_huge_pages(newest_->start(), capacity);
  next_ = newest_->start() + size;
  end_ = newest_->start() + capacity;
  return newest_->start();
}

void Arena::free_chunks(Chunk* chunk) {
  while (chunk)
    ::operator delete(std::exchange(chunk, chunk->previous));
}

}  // namespace aco
