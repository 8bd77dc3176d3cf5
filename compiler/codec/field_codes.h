// What the values of fields mean, to the encoder and the decoder alike.
#pragma once

#include "compiler/codec/encodings.h"
#include "compiler/ir/fields.h"

namespace aco {

/// As the first source, these say that another word follows and holds the real one.
namespace source_code {
inline constexpr unsigned dpp8 = 233;
inline constexpr unsigned dpp8_fetch_inactive = 234;
inline constexpr unsigned sdwa = 249;
inline constexpr unsigned dpp16 = 250;
}  // namespace source_code

/// With true16, this bit of a short encoding's VGPR picks the upper half.
inline constexpr unsigned upper_half = 128;

constexpr bool bit(unsigned bits, unsigned index) { return (bits >> index & 1) != 0; }

/// VOP3 numbers the comparisons first, then the VOP2 opcodes, then the VOP1 opcodes.
constexpr unsigned first_vop3_number(Format format, Level level) {
  if (format == Format::Vop1) return level == Level::Gfx8 || level == Level::Gfx9 ? 0x140 : 0x180;
  return format == Format::Vop2 ? 0x100 : 0;
}

struct SdwaSourceFields {
  Field select, sign_extend, neg, abs, is_scalar;
};
inline constexpr SdwaSourceFields sdwa_sources[] = {
    {Field::Select0, Field::SignExtend0, Field::Neg0, Field::Abs0, Field::IsScalar0},
    {Field::Select1, Field::SignExtend1, Field::Neg1, Field::Abs1, Field::IsScalar1},
};

struct FlagField {
  MemoryFlag flag;
  Field field;
};

inline constexpr FlagField flag_fields[] = {
    {MemoryFlag::Glc, Field::Glc},       {MemoryFlag::Slc, Field::Slc},     {MemoryFlag::Dlc, Field::Dlc},
    {MemoryFlag::Nv, Field::Nv},         {MemoryFlag::Offen, Field::Offen}, {MemoryFlag::Idxen, Field::Idxen},
    {MemoryFlag::Addr64, Field::Addr64}, {MemoryFlag::Tfe, Field::Tfe},     {MemoryFlag::Lwe, Field::Lwe},
    {MemoryFlag::Lds, Field::Lds},       {MemoryFlag::Gds, Field::Gds},     {MemoryFlag::Unrm, Field::Unrm},
    {MemoryFlag::Da, Field::Da},         {MemoryFlag::R128, Field::R128},   {MemoryFlag::A16, Field::A16},
    {MemoryFlag::D16, Field::D16},
};

/// As a flat-like instruction's scalar address, this means none: before gfx10, and for scratch with no address at all.
inline constexpr unsigned no_scalar_address = 0x7f;

constexpr unsigned segment_of(Format format) {
  return format == Format::Global ? 2 : format == Format::Scratch ? 1 : 0;
}

/// gfx12 has one encoding for typed and untyped buffer accesses.
inline constexpr unsigned first_typed_vbuffer_opcode = 128;

inline constexpr Field image_address_fields[] = {Field::Address, Field::Address1, Field::Address2, Field::Address3,
                                                 Field::Address4};

}  // namespace aco
