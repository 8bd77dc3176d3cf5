// Operations that give each lane the value of another.
#include <algorithm>
#include <bit>

#include "compiler/isel/subgroup/lanes.h"
#include "compiler/isel/subgroup/topics.h"

namespace aco::isel {
namespace {

using enum Opcode;
using nir::Index;
using nir::Op;

template <typename Move>
void move_all(Selector& selector, const nir::Instruction& instruction, Move move) {
  map_components(selector, instruction, [&](Operand value, unsigned /*component*/) {
    return map_dwords(selector, value, [&](Operand dword, unsigned /*half*/) -> Operand { return move(dword); });
  });
}

unsigned cluster_of(const nir::Instruction& rotation, const Target& target) {
  const unsigned cluster = rotation.get(Index::cluster_size);
  return cluster == 0 ? target.wave_size() : std::min(cluster, target.wave_size());
}

/// The lane that `lane` reads. `amount` is the second source.
unsigned source_lane(const nir::Instruction& instruction, unsigned lane, unsigned amount, const Target& target) {
  const unsigned mask = instruction.get(Index::swizzle_mask);
  switch (instruction.op) {
  case Op::quad_swap_horizontal: return lane ^ 1;
  case Op::quad_swap_vertical: return lane ^ 2;
  case Op::quad_swap_diagonal: return lane ^ 3;
  case Op::quad_broadcast: return lane - lane % 4 + amount % 4;
  case Op::quad_swizzle_amd: return lane - lane % 4 + (mask >> 2 * (lane % 4)) % 4;
  case Op::masked_swizzle_amd: return ((lane & (32 | mask % 32)) | (mask >> 5) % 32) ^ (mask >> 10) % 32;
  default: break;
  }
  const unsigned cluster = cluster_of(instruction, target);
  return lane - lane % cluster + (lane + amount) % cluster;
}

bool try_fixed_move(Selector& selector, const nir::Instruction& instruction) {
  const std::optional<uint64_t> amount = instruction.sources.size() > 1 ? constant_of(instruction.sources[1]) : 0;
  if (!amount) return false;
  LanePattern pattern{};
  for (unsigned lane = 0; lane < selector.target().wave_size(); ++lane)
    pattern[lane] =
        static_cast<uint8_t>(source_lane(instruction, lane, static_cast<unsigned>(*amount), selector.target()));
  const FixedMove move(selector, pattern,
                       !instruction.has(Index::fetch_inactive) || instruction.get(Index::fetch_inactive));
  if (move.exists()) move_all(selector, instruction, [&](Operand dword) { return move.read(dword); });
  return move.exists();
}

void shuffle(Selector& selector, const nir::Instruction& instruction, Operand lane) {
  const Shuffle shuffle(selector, lane);
  move_all(selector, instruction, [&](Operand dword) { return shuffle.read(dword); });
}

/// A rotation or a broadcast changes only the low bits of the lane's number.
void shuffle_in_clusters(Selector& selector, const nir::Instruction& instruction) {
  const Operand lane = lane_number(selector);
  const Operand amount = selector.get(instruction.sources[1]);
  const bool rotates = instruction.is(Op::rotate);
  const unsigned cluster = rotates ? cluster_of(instruction, selector.target()) : 4;
  shuffle(selector, instruction,
          selector.alu(v_bfi_b32, {cluster - 1, rotates ? selector.add(lane, amount) : amount, lane}));
}

void read_one_lane(Selector& selector, const nir::Instruction& instruction) {
  const bool has_lane = instruction.sources.size() > 1;
  if (instruction.bits == 1) {
    const Operand lane = has_lane ? selector.get(instruction.sources[1]) : first_active_lane(selector);
    for (unsigned i = 0; i < instruction.components; ++i) {
      const Operand mask = selector.mask(instruction.sources[0].component(i));
      selector.define_bit(instruction, selector.alu(selector.for_mask(s_bitcmp1_b64, s_bitcmp1_b32), {mask, lane}), i);
    }
  } else if (has_lane) {
    const Operand lane = selector.scalar(selector.get(instruction.sources[1]));
    move_all(selector, instruction, [&](Operand dword) { return read_lane(selector, dword, lane); });
  } else {
    move_all(selector, instruction, [&](Operand dword) { return selector.alu(v_readfirstlane_b32, {dword}); });
  }
}

bool write_one_lane(Selector& selector, const nir::Instruction& instruction) {
  if (instruction.bits == 1) return false;
  const Operand lane = selector.get(instruction.sources[2]);
  map_components(selector, instruction, [&](Operand old, unsigned component) {
    const Operand value = selector.scalar(selector.get(instruction.sources[1].component(component)));
    return map_dwords(selector, old, [&](Operand dword, unsigned half) {
      // The result takes over the whole register of the old value.
      if (dword.bytes() < 4)
        dword = selector.concatenate({dword, Operand::undefined(RegClass::subdword(4 - dword.bytes()))});
      return write_lane(selector, dword, value.bytes() == 8 ? selector.split(value, 4)[half] : value, lane);
    });
  });
  return true;
}

bool shift_in_rows(Selector& selector, const nir::Instruction& instruction) {
  const auto distance = instruction.get<int32_t>(Index::base);
  if (!selector.has(Feature::Dpp16) || distance == 0 || distance <= -16 || distance >= 16) return false;
  move_all(selector, instruction, [&](Operand dword) {
    const Emitted move = selector.alu(v_mov_b32, {dword});
    move->valu().set_dpp16({distance < 0 ? dpp::row_shr(-distance) : dpp::row_shl(distance), 0xf, 0xf, true, false});
    return move;
  });
  return true;
}

bool permute_in_rows(Selector& selector, const nir::Instruction& instruction) {
  if (!selector.has(v_permlane16_b32)) return false;
  move_all(selector, instruction, [&](Operand dword) {
    return selector.alu(v_permlane16_b32,
                        {dword, selector.get(instruction.sources[1]), selector.get(instruction.sources[2])});
  });
  return true;
}

}  // namespace

bool select_lane_move(Selector& selector, const nir::Instruction& instruction) {
  switch (instruction.op) {
  case Op::write_invocation_amd: return write_one_lane(selector, instruction);
  case Op::dpp16_shift_amd: return shift_in_rows(selector, instruction);
  case Op::lane_permute_16_amd: return permute_in_rows(selector, instruction);
  default: break;
  }
  if (!instruction.sources[0]->is_divergent())
    pass_through(selector, instruction);
  else if (instruction.has(nir::Property::Uniform) ||
           (instruction.is(Op::shuffle) && !instruction.sources[1]->is_divergent()))
    read_one_lane(selector, instruction);
  else if (instruction.is(Op::shuffle))
    shuffle(selector, instruction, selector.get(instruction.sources[1]));
  else if (!try_fixed_move(selector, instruction))
    shuffle_in_clusters(selector, instruction);
  return true;
}

}  // namespace aco::isel
