// Operations that finish late: which counter tracks them, and what a wait on it proves.
#pragma once

#include "compiler/verify/path_rules.h"

namespace aco::verify {

/// Operations of one stream finish in the order of issue, except for `Smem`. Streams that share a counter overtake
/// each other.
enum class Stream : uint8_t {
  Vmem,
  VmemStore,
  Sample,
  Bvh,
  Lds,
  Gds,
  Message,
  Smem,
  LdsDirect,
  // These end when the operation has read its registers.
  GdsSources,
  StoreData,
  ColorExport,
  PositionExport,
  ParameterExport,
  PrimitiveExport,
  DualSourceExport,
};
using Streams = Flags<Stream, uint16_t>;

/// The streams in which an instruction delivers its results or finishes its access. A generic access is in two.
Streams completions_of(const Site& site);
/// The stream in which it reads registers after it has issued, if any.
Streams late_reads_of(const Site& site);
Counter counter_of(Stream stream, const Target& target);

template <typename Visitor>
void for_each_stream(Streams streams, Visitor visit) {
  for (unsigned rest = streams.bits(); rest; rest &= rest - 1)
    visit(static_cast<Stream>(std::countr_zero(rest)));
}

// A debt for a pending operation has its stream in the low byte of `detail`, and as its age the number of later
// operations that cannot finish before it.

inline Debt pending_in(Stream stream, uint8_t more_detail = 0) {
  return {.detail = static_cast<uint16_t>(more_detail << 8 | static_cast<unsigned>(stream))};
}
inline Stream stream_of(const Debt& debt) { return static_cast<Stream>(debt.detail & 0x7f); }
inline uint8_t more_detail_of(const Debt& debt) { return debt.detail >> 8; }

/// Whether the instruction's own waits prove the operation finished.
bool is_awaited(const Site& site, const Debt& debt);
/// Takes a pending operation past an instruction, and returns whether it may still be pending.
bool while_pending(const Site& site, Debt& debt, Ledger& ledger);

}  // namespace aco::verify
