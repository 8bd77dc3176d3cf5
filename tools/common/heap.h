#pragma once

#include <cstdlib>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace aco {

/// Each shader takes about the memory that the last one freed. By default glibc hands that back to the system in
/// between, and the faults that bring it back cost a twentieth of the time.
inline void keep_freed_memory() {
#ifdef __GLIBC__
  constexpr int kept_bytes = 16 << 20;
  mallopt(M_MMAP_THRESHOLD, kept_bytes);
  mallopt(M_TRIM_THRESHOLD, 2 * kept_bytes);
#endif
}

}  // namespace aco
