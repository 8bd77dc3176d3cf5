#include "emulator/parallel_copy.h"

#include <algorithm>

namespace aco::emulator {

void ParallelCopy::add(Definition to, unsigned to_offset, Operand from, unsigned from_offset, unsigned bytes) {
  const bool is_linear = to.reg_class().is_linear_vgpr();
  const LaneMask first_lane = lanes_ ? lanes_ & -lanes_ : 1;
  const LaneMask lanes = !to.is_vgpr() ? first_lane : is_linear ? wave_.all_lanes() : lanes_;
  if (values_.empty() && to.is_vgpr()) values_.reserve(size_t{4} * max_lanes);
  for (unsigned done = 0; done < bytes; done += 4) {
    const unsigned count = std::min(bytes - done, 4U);
    pieces_.push_back({to, to_offset + done, count, lanes, values_.size()});
    const unsigned first = from_offset + done + (from.is_value() ? wave_.layout().byte_of(from) : 0);
    const bool is_whole = count == 4 && first % 4 == 0;
    const Source source = wave_.source(from, first / 4);
    for (const unsigned lane : LanesIn(lanes))
      values_.push_back(is_whole ? source[lane] : wave_.read_bytes(from, lane, from_offset + done, count));
  }
}

void ParallelCopy::commit() {
  for (const Piece& piece : pieces_) {
    const bool is_scc = piece.to.has_reg() && piece.to.reg() == reg::scc;
    const Dword* value = values_.data() + piece.first_value;
    const unsigned first = piece.offset + wave_.layout().byte_of(piece.to);
    if (piece.to.is_vgpr() && piece.bytes == 4 && first % 4 == 0) {
      Lanes& whole = wave_.vector(piece.to, first / 4);
      for (const unsigned lane : LanesIn(piece.lanes))
        whole[lane] = *value++;
      continue;
    }
    for (const unsigned lane : LanesIn(piece.lanes)) {
      wave_.write_bytes(piece.to, lane, piece.offset, piece.bytes,
                        is_scc ? Dword{value->bits != 0, value->undefined != 0} : *value);
      ++value;
    }
  }
}

}  // namespace aco::emulator
