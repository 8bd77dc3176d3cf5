#include "emulator/shared_vgprs.h"

#include <algorithm>

namespace aco::emulator {
namespace {

constexpr unsigned half = max_lanes / 2;

/// A plain copy in the two rows of one half.
bool copies_one_half(const Instruction& instruction) {
  if (!instruction.is(Opcode::v_mov_b32) || instruction.valu().variant != Variant::Dpp16) return false;
  const Dpp16Fields& dpp = instruction.valu().dpp16;
  return dpp.control == dpp::quad_perm(0, 1, 2, 3) && (dpp.row_mask == 0b0011 || dpp.row_mask == 0b1100);
}

bool is_same(Dword a, Dword b) { return a.bits == b.bits && a.undefined == b.undefined; }

}  // namespace

std::optional<unsigned> SharedVgprs::first_of(const Program& program, const RegisterLayout& layout) {
  if (!program.target.has(Feature::SharedVgprs) || !program.target.is_wave64() || program.form != Form::Hardware)
    return std::nullopt;
  if (program.info.first_shared_vgpr) return program.info.first_shared_vgpr;
  // A permute takes two of them, which start a granule and lie above all others.
  const unsigned end = layout.real_vgpr_count();
  const unsigned first = end - 2;
  if (end < 2 || first % 4) return std::nullopt;
  for (const Block& block : program.blocks)
    for (const Instruction* instruction : block.instructions)
      if (copies_one_half(*instruction) && instruction->definition().reg().number() >= first) return first;
  return std::nullopt;
}

SharedVgprs::SharedVgprs(Wave& wave, unsigned first) : wave_(wave), first_(first) {
  for (unsigned number = first; number < wave.vgpr_count(); ++number) {
    wave.vgpr(number).fill(Dword::poison());
    before_.push_back(wave.vgpr(number));
  }
}

void SharedVgprs::reconcile() {
  for (unsigned index = 0; index < before_.size(); ++index) {
    Lanes& lanes = wave_.vgpr(first_ + index);
    // The upper half runs second.
    for (unsigned lane = 0; lane < half; ++lane)
      lanes[lane] = lanes[lane + half] =
          is_same(lanes[lane + half], before_[index][lane]) ? lanes[lane] : lanes[lane + half];
    before_[index] = lanes;
  }
}

}  // namespace aco::emulator
