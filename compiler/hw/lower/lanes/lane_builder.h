#pragma once

#include <cstdint>
#include <optional>

#include "compiler/ir/builder.h"

namespace aco {

inline constexpr uint64_t all_lanes = ~uint64_t{0};
inline constexpr uint64_t lower_half = 0xffffffff;
inline constexpr uint64_t upper_half = ~lower_half;

/// DPP's row masks. A row is 16 lanes.
namespace rows {
inline constexpr uint8_t all = 0xf;
inline constexpr uint8_t odd = 0xa;
inline constexpr uint8_t lower = 0x3;
inline constexpr uint8_t upper = 0xc;
}  // namespace rows

/// DPP that writes the lanes of `row_mask` which have a source.
constexpr Dpp16Fields make_dpp(uint16_t control, uint8_t row_mask = rows::all) {
  return {.control = control, .row_mask = row_mask, .bank_mask = 0xf};
}

/// DPP that moves nothing, and limits an instruction to some rows without a change of exec.
constexpr Dpp16Fields only_rows(uint8_t row_mask) { return make_dpp(dpp::quad_perm(0, 1, 2, 3), row_mask); }

/// The patterns of ds_swizzle_b32, which works within each 32 lanes.
namespace swizzle {
/// Lane `i` reads lane `((i & keep) | set) ^ flip`.
constexpr uint16_t bitwise(unsigned keep, unsigned set, unsigned flip) { return (keep & 31) | set << 5 | flip << 10; }
constexpr uint16_t flip(unsigned bits) { return bitwise(31, 0, bits); }
constexpr uint16_t quad_perm(unsigned a, unsigned b, unsigned c, unsigned d) {
  return 0x8000 | dpp::quad_perm(a, b, c, d);
}
}  // namespace swizzle

/// One whole SGPR or VGPR, or `dwords` of them.
constexpr RegClass class_at(PhysReg reg, unsigned dwords = 1) {
  return reg.is_vgpr() ? RegClass::vgpr(dwords) : RegClass::sgpr(dwords);
}
constexpr Operand operand_at(PhysReg reg, unsigned dwords = 1) { return {reg, class_at(reg, dwords)}; }
constexpr Definition result_at(PhysReg reg, unsigned dwords = 1) { return {reg, class_at(reg, dwords)}; }

/// Emits the instructions that move values between lanes, and keeps track of exec around them.
class LaneBuilder {
public:
  explicit LaneBuilder(Builder& builder) : builder_(builder) {}

  const Target& target() const { return builder_.target(); }
  Instruction& emit(Opcode opcode, std::initializer_list<Definition> results, std::initializer_list<Operand> operands) {
    return builder_.emit(opcode, results, operands);
  }
  /// `wanted` if the chip has it.
  Opcode available(Opcode wanted, Opcode otherwise) const {
    return is_available(wanted, target().chip()) ? wanted : otherwise;
  }
  Operand mask_operand(PhysReg reg) const { return {reg, lane_mask_class(target())}; }
  Definition mask_result(PhysReg reg) const { return {reg, lane_mask_class(target())}; }

  // ---- Exec ----

  void save_exec(PhysReg saved);
  /// Clobbers scc.
  void save_exec_and_enable_all(PhysReg saved);
  /// Emits nothing if exec is known to hold `lanes`. In wave32 only the lower half counts.
  void set_exec(uint64_t lanes);
  void restore_exec();
  /// Sets a lane mask by the shortest means that leave scc alone.
  void set_mask(PhysReg to, uint64_t lanes);

  // ---- Moves of one dword ----

  Instruction& move(PhysReg to, Operand from) { return emit(Opcode::v_mov_b32, {result_at(to)}, {from}); }
  void move(PhysReg to, PhysReg from, Dpp16Fields dpp) { move(to, operand_at(from)).valu().set_dpp16(dpp); }
  Instruction& select(PhysReg to, Operand if_clear, Operand if_set, Operand mask);
  void swizzle(PhysReg to, PhysReg from, uint16_t pattern);
  /// Each lane reads the lane that is a quarter of its `address`.
  void permute(PhysReg to, PhysReg address, PhysReg from);
  /// Each lane reads the last lane of the other row in its half of the wave.
  void read_other_row(PhysReg to, PhysReg from);
  /// Each lane reads its counterpart in the other half of the wave.
  void read_other_half(PhysReg to, PhysReg from);
  void read_lane(PhysReg to, PhysReg from, unsigned lane);
  void write_lane(PhysReg to, Operand from, unsigned lane);

private:
  void set_half(PhysReg to, uint32_t lanes);

  Builder& builder_;
  PhysReg saved_exec_;
  std::optional<uint64_t> exec_;
};

}  // namespace aco
