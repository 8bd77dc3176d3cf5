#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "compiler/ir/opcode_list.h"  // `enum class Opcode` and `opcode_count`, generated from opcodes/*.txt.
#include "compiler/support/flags.h"
#include "compiler/target/target.h"

namespace aco {

/// An opcode's family, which decides its fields. For VALU opcodes it is the shortest encoding that they have.
enum class Format : uint8_t {
  Pseudo,
  PseudoBranch,
  PseudoBarrier,
  PseudoReduction,
  Sop1,
  Sop2,
  Sopk,
  Sopc,
  Sopp,
  Vop1,
  Vop2,
  Vopc,
  Vop3,
  Vop3p,
  Vinterp,  ///< gfx11's interpolation from registers.
  Vopd,
  Vintrp,  ///< Interpolation from LDS, before gfx11.
  LdsDir,
  Export,
  Smem,
  Ds,
  Mubuf,
  Mtbuf,
  Mimg,
  Flat,
  Global,
  Scratch,
};

constexpr bool is_pseudo(Format format) { return format <= Format::PseudoReduction; }
/// Includes SOPP.
constexpr bool is_salu(Format format) { return format >= Format::Sop1 && format <= Format::Sopp; }
/// Excludes VINTRP, which has other fields.
constexpr bool is_valu(Format format) { return format >= Format::Vop1 && format <= Format::Vopd; }
/// SMEM, DS and VMEM.
constexpr bool is_memory(Format format) { return format >= Format::Smem; }
/// Buffer, image, flat, global and scratch.
constexpr bool is_vmem(Format format) { return format >= Format::Mubuf; }
constexpr bool is_buffer(Format format) { return format == Format::Mubuf || format == Format::Mtbuf; }
constexpr bool is_flat_like(Format format) { return format >= Format::Flat; }

/// How an instruction reads an operand or writes a result.
enum class ValueType : uint8_t {
  Any,  ///< The size depends on the instruction's fields or on its other operands.
  I8,
  I16,
  F16,
  I16x2,
  F16x2,
  I32,
  F32,
  I64,
  F64,
  B96,
  B128,
  B256,
  B512,
  LaneMask,
};

/// 0 for `Any`.
constexpr unsigned bytes_of(ValueType type, const Target& target) {
  constexpr uint8_t sizes[] = {0, 1, 2, 2, 4, 4, 4, 4, 8, 8, 12, 16, 32, 64};
  return type == ValueType::LaneMask ? target.lane_mask_bytes() : sizes[static_cast<unsigned>(type)];
}

constexpr bool is_float(ValueType type) {
  return type == ValueType::F16 || type == ValueType::F16x2 || type == ValueType::F32 || type == ValueType::F64;
}

/// Where an operand or result must be.
enum class Place : uint8_t {
  Any,  ///< Whatever the encoding can hold.
  Vgpr,
  Sgpr,     ///< A scalar register, and no constant.
  Scalar,   ///< A scalar register or a constant.
  Literal,  ///< A constant, in the word after the instruction.
  Tied,     ///< An operand in the registers of the first result.
  Scc,
  Exec,
  Vcc,  ///< In every encoding. A mask or carry that VOP3 frees is `Sgpr` or `Scalar`.
  M0,
};

/// One operand or result of an opcode, as ACO's IR lists them: implicit registers have slots too.
struct Slot {
  ValueType type = ValueType::Any;
  Place place = Place::Any;
  bool optional = false;  ///< It may be absent or undefined.
};

enum class Trait : uint8_t {
  // What it does
  Load,    ///< Reads memory into registers.
  Store,   ///< Writes memory and returns nothing.
  Atomic,  ///< Neither `Load` nor `Store`. It returns a value if it has a result.
  Sample,  ///< Goes through the sampler.
  Bvh,
  Branch,      ///< Has a target block.
  Terminator,  ///< Execution never reaches the next instruction.
  Trans,       ///< Runs on the transcendental unit.
  Wmma,
  Mix,          ///< v_fma_mix*: opsel_hi chooses between f32 and f16 sources.
  D16,          ///< Loads to or stores from half a VGPR.
  D16Hi,        ///< The upper half. `D16` is set too.
  IgnoresExec,  ///< A vector instruction that works whatever exec holds.
  // What it allows, where the target has the encoding
  InputModifiers,  ///< neg and abs.
  Omod,
  Clamp,
  Sdwa,
  Dpp,
  NoVop3,  ///< A VOP1 or VOP2 opcode with no VOP3 form.
  // Register constraints
  EarlyClobber,  ///< Its results may not overlap its sources.
  MayTie,        ///< An operand may have to be in the registers of the first result. The generator derives it.
  // Where it exists
  NeedsFeature,  ///< Some generation has it on only some chips.
};

/// The unit that an instruction occupies, and for how long.
enum class CostClass : uint8_t {
  None,
  Valu,
  ValuFma,
  ValuConvert,
  Valu64,
  ValuMultiply,  ///< Quarter rate.
  ValuTrans,
  ValuDoubleAdd,
  ValuDouble,
  ValuDoubleTrans,
  ValuScalarTrans,  ///< v_s_*
  Wmma,
  Salu,
  SaluFloat,
  Branch,
  Message,
  Barrier,
  Wait,
  Smem,
  Ds,
  Vmem,
  Export,
  Other,
};

extern const Slot slot_table[];

/// A row of the opcode table.
struct OpcodeInfo {
  static constexpr uint16_t absent = 0xffff;

  Format format;
  CostClass cost;
  uint16_t first_slot;  ///< In `slot_table`, where the operands follow the results.
  Flags<Trait, uint32_t> traits;
  uint16_t numbers[level_count];  ///< Within the format's encoding, or `absent`.
  Opcode commuted;                ///< Gives the same result with the first two operands swapped, or `Opcode::none`.
  Opcode inverted;                ///< The comparison with the opposite result, or `Opcode::none`.
  uint8_t definition_count;
  uint8_t operand_count;

  std::span<const Slot> definitions() const { return {slot_table + first_slot, definition_count}; }
  /// An image instruction's last slot stands for all its addresses.
  std::span<const Slot> operands() const { return {slot_table + first_slot + definition_count, operand_count}; }
  bool has(Trait trait) const { return traits.has(trait); }
};

extern const OpcodeInfo opcode_table[opcode_count];
inline const OpcodeInfo& info_of(Opcode opcode) { return opcode_table[static_cast<unsigned>(opcode)]; }

/// ACO's name.
std::string_view name_of(Opcode opcode);
std::optional<Opcode> find_opcode(std::string_view name);

/// LLVM's canonical mnemonic on a chip that has the instruction, without `_e32` or `_e64`.
std::string_view llvm_name_of(Opcode opcode, const Chip& chip);
/// The opcode that LLVM spells so on this chip. It searches the whole table, which suits error messages.
std::optional<Opcode> find_llvm_opcode(std::string_view name, const Chip& chip);

/// Whether the chip has the feature, if any, that the opcode needs on its generation.
bool meets_requirements(Opcode opcode, const Chip& chip);

/// Whether the chip has the instruction. Pseudo-instructions exist wherever they can be lowered.
inline bool is_available(Opcode opcode, const Chip& chip) {
  const OpcodeInfo& info = info_of(opcode);
  return info.numbers[static_cast<unsigned>(chip.level)] != OpcodeInfo::absent &&
         (!info.has(Trait::NeedsFeature) || meets_requirements(opcode, chip));
}

/// The 64-bit opcode in wave64 and the 32-bit one in wave32.
constexpr Opcode for_lane_mask(const Target& target, Opcode wave64, Opcode wave32) {
  return target.is_wave64() ? wave64 : wave32;
}

}  // namespace aco
