#include "compiler/ir/constraints.h"

#include <algorithm>
#include <bit>

namespace aco {
namespace {

constexpr bool is_16_bit(Slot slot) { return slot.type == ValueType::I16 || slot.type == ValueType::F16; }

bool is_same_scalar(Operand first, Operand second) {
  if (first.is_constant() || second.is_constant()) return first.is_literal() && second.is_literal();
  return first.has_reg() && second.has_reg() ? first.reg() == second.reg() : first.temp() == second.temp();
}

/// gfx8's forms of these have no opsel, and zero the upper half, on gfx9 too.
bool is_legacy_16_bit(Opcode opcode) {
  switch (opcode) {
  case Opcode::v_mad_legacy_f16:
  case Opcode::v_mad_legacy_i16:
  case Opcode::v_mad_legacy_u16:
  case Opcode::v_fma_legacy_f16:
  case Opcode::v_div_fixup_legacy_f16:
  case Opcode::v_interp_p2_legacy_f16: return true;
  default: return false;
  }
}

bool alu_preserves_other_half(const Instruction& instruction, const Target& target) {
  const std::span<const Slot> results = instruction.info().definitions();
  if (results.empty() || !is_16_bit(results[0]) || !target.has(Feature::Opsel)) return false;
  if (target.has(Feature::Alu16BitPreservesRest)) return true;
  switch (instruction.opcode()) {
  case Opcode::v_mac_f16:
  case Opcode::v_madak_f16:
  case Opcode::v_madmk_f16:
  case Opcode::v_interp_p2_f16:
  case Opcode::v_interp_p2_hi_f16: return true;
  default: return instruction.has(Trait::Mix) || supports_opsel(instruction.opcode(), results[0], target);
  }
}

/// The unit, in bytes, in which an instruction writes VGPRs.
unsigned write_granule(const Instruction& instruction, const Target& target) {
  switch (instruction.opcode()) {
  case Opcode::p_bpermute_permlane:
  case Opcode::p_bpermute_readlane:
  case Opcode::p_bpermute_shared_vgpr: return 4;
  case Opcode::p_v_cvt_pk_u8_f32: return 1;
  default: break;
  }
  if (instruction.is_pseudo()) return instruction.format() == Format::PseudoReduction ? 4 : 1;
  if (instruction.is_memory()) {
    const bool halves = instruction.has(Trait::D16) || instruction.memory().has(MemoryFlag::D16);
    return halves && target.has(Feature::D16Loads) && !target.has(Feature::SramEcc) ? 2 : 4;
  }
  if (instruction.is_valu() && instruction.valu().is_sdwa()) return instruction.valu().sdwa.destination.bytes;
  return alu_preserves_other_half(instruction, target) ? 2 : 4;
}

/// Cross-lane pseudo-instructions become several steps, and use their linear VGPR operands as temporaries.
bool lowering_clobbers_early(const Instruction& instruction, size_t definition, size_t operand) {
  const Operand source = instruction.operand(operand);
  const bool is_temporary = source.reg_class().is_linear_vgpr();
  switch (instruction.opcode()) {
  case Opcode::p_bpermute_permlane:
  case Opcode::p_bpermute_readlane:
  case Opcode::p_bpermute_shared_vgpr: return source.is_vgpr() || definition == 1;  // It saves exec there first.
  case Opcode::p_dual_src_export_gfx11: return definition < 2;
  case Opcode::p_interp_gfx11: return is_temporary || operand == 5;  // The second coordinate.
  default: return instruction.format() == Format::PseudoReduction && is_temporary;
  }
}

constexpr OffsetRange unsigned_field(unsigned bits) { return {0, (int64_t{1} << bits) - 1}; }
constexpr OffsetRange signed_field(unsigned bits) {
  return {-(int64_t{1} << (bits - 1)), (int64_t{1} << (bits - 1)) - 1};
}
constexpr OffsetRange dword_field(unsigned bits) { return {0, (int64_t{4} << bits) - 4, 4}; }

struct OffsetRanges {
  OffsetRange scalar, buffer, global, flat;
};

constexpr OffsetRanges offset_ranges[level_count] = {
    {dword_field(8), unsigned_field(12), {}, {}},                                  // gfx6
    {dword_field(30), unsigned_field(12), {}, {}},                                 // gfx7, with a literal
    {unsigned_field(20), unsigned_field(12), {}, {}},                              // gfx8
    {signed_field(21), unsigned_field(12), signed_field(13), unsigned_field(12)},  // gfx9
    {signed_field(21), unsigned_field(12), signed_field(12), {}},                  // gfx10 ignores a flat offset
    {signed_field(21), unsigned_field(12), signed_field(12), unsigned_field(11)},  // gfx10.3
    {signed_field(21), unsigned_field(12), signed_field(13), unsigned_field(12)},  // gfx11
    {signed_field(21), unsigned_field(12), signed_field(13), unsigned_field(12)},  // gfx11.5
    {signed_field(24), unsigned_field(23), signed_field(24), signed_field(24)},    // gfx12
};

}  // namespace

unsigned constant_bus_limit(Opcode opcode, const Target& target) {
  const bool is_wide_shift = opcode == Opcode::v_lshlrev_b64 || opcode == Opcode::v_lshrrev_b64 ||
                             opcode == Opcode::v_ashrrev_i64 || opcode == Opcode::v_lshlrev_b64_e64;
  return target.has(Feature::WideConstantBus) && !is_wide_shift ? 2 : 1;
}

unsigned constant_bus_reads(Opcode opcode, std::span<const Operand> operands) {
  const std::span<const Slot> slots = info_of(opcode).operands();
  const bool writes_lane = opcode == Opcode::v_writelane_b32 || opcode == Opcode::v_writelane_b32_e64;
  unsigned reads = 0;
  for (size_t i = 0; i < operands.size(); ++i) {
    const Operand operand = operands[i];
    const Place place = i < slots.size() ? slots[i].place : Place::Any;
    if (!operand.is_sgpr() && !operand.is_literal() && place != Place::Literal) continue;
    // These reach the instruction by other paths.
    if (operand.reg() == reg::null || place == Place::Exec || (writes_lane && i == 1 && operand.reg() == reg::m0))
      continue;
    reads += std::ranges::none_of(
        operands.first(i), [&](Operand earlier) { return !earlier.is_vgpr() && is_same_scalar(earlier, operand); });
  }
  return reads;
}

bool supports_opsel(Opcode opcode, Slot slot, const Target& target) {
  if (!is_16_bit(slot) || !target.has(Feature::Opsel)) return false;
  return target.has(Feature::True16) || (info_of(opcode).format == Format::Vop3 && !is_legacy_16_bit(opcode));
}

OffsetRange offset_range(Format format, const Target& target) {
  const OffsetRanges& ranges = offset_ranges[static_cast<unsigned>(target.level())];
  switch (format) {
  case Format::Smem: return ranges.scalar;
  case Format::Ds: return unsigned_field(16);
  case Format::Mubuf:
  case Format::Mtbuf: return ranges.buffer;
  case Format::Global:
  case Format::Scratch: return ranges.global;
  case Format::Flat: return ranges.flat;
  default: return {};
  }
}

unsigned separate_address_limit(Opcode opcode, const Target& target) {
  if (!target.has(Feature::NonSequentialAddresses)) return 1;
  if (target.level() == Level::Gfx10_3) return 13;
  // gfx12's encoding with a sampler field has one address field less.
  const bool has_sampler_field = info_of(opcode).has(Trait::Sample) || opcode == Opcode::image_msaa_load;
  return target.level() >= Level::Gfx12 && has_sampler_field ? 4 : 5;
}

unsigned image_data_dwords(const Instruction& instruction, const Target& target) {
  if (instruction.has(Trait::Bvh)) return tests_node_pair(instruction.opcode()) ? 10 : 4;
  const MemoryFields& memory = instruction.memory();
  // These return one channel of four texels, or of four samples.
  const bool gathers = instruction.name().starts_with("image_gather4") ||
                       (instruction.is(Opcode::image_msaa_load) && target.level() >= Level::Gfx11);
  const unsigned channels = gathers ? 4 : std::max(std::popcount(memory.dmask), 1);
  const bool is_packed = memory.has(MemoryFlag::D16) && !target.has(Feature::UnpackedD16);
  const bool has_status = instruction.has(Trait::Load) && memory.flags.has_any({MemoryFlag::Tfe, MemoryFlag::Lwe});
  return (is_packed ? divide_rounding_up(channels, 2) : channels) + has_status;
}

size_t tied_position(const Instruction& instruction) {
  const std::span<const Operand> operands = instruction.operands();
  // Buffer and image instructions have one field for the data that goes out and the data that comes back.
  if (is_buffer(instruction.format()) || instruction.format() == Format::Mimg) {
    const size_t data = instruction.format() == Format::Mimg ? 2 : 3;
    return data < operands.size() && operands[data].is_value() ? data : operands.size();
  }
  const std::span<const Slot> slots = instruction.info().operands();
  return std::ranges::find(slots, Place::Tied, &Slot::place) - slots.begin();
}

bool clobbers_early(const Instruction& instruction, size_t definition, size_t operand, const Target& target) {
  if (instruction.is_pseudo()) return lowering_clobbers_early(instruction, definition, operand);
  if (instruction.has(Trait::Wmma)) return operand < 2;
  if (instruction.has(Trait::EarlyClobber)) return true;
  if (instruction.is(Opcode::v_interp_p1_f32)) return target.has(Feature::SixteenBankLds);
  const bool is_wide_mad = instruction.is(Opcode::v_mad_u64_u32) || instruction.is(Opcode::v_mad_i64_i32);
  if (is_wide_mad && definition == 0) return target.has(Feature::WideMadOverlapBug);
  if (!instruction.is_valu() || !target.has(Feature::Wave32) || !target.is_wave64()) return false;

  // A wave64 runs as two halves, and the first writes its part of a lane mask before the second reads its sources.
  const OpcodeInfo& info = instruction.info();
  const auto is_mask = [](std::span<const Slot> slots, size_t i) {
    return i < slots.size() && slots[i].type == ValueType::LaneMask;
  };
  return is_mask(info.definitions(), definition) && !is_mask(info.operands(), operand);
}

RegRange written_range(const Instruction& instruction, Definition definition, const Target& target) {
  const RegRange range = definition.range();
  if (!definition.reg_class().is_subdword()) return range;
  const unsigned granule = write_granule(instruction, target);
  const unsigned first = round_down(range.first.address(), granule);
  return {PhysReg(0, first), round_up(range.end_address(), granule) - first};
}

}  // namespace aco
