// The parts of an instruction beyond its opcode, results and operands. Each family of formats has one struct.
#pragma once

#include <cstdint>

#include "compiler/ir/opcode.h"
#include "compiler/support/flags.h"
#include "compiler/support/id.h"

namespace aco {

/// A block's position in its program.
using BlockId = Id<struct BlockTag>;

// ---- Scalar ALU and branches ----

struct SaluFields {
  /// SOPK and SOPP: the 16-bit immediate, as encoded for the target.
  uint16_t immediate = 0;
};

/// For every opcode with `Trait::Branch`, pseudo or not.
struct BranchFields {
  /// Where it goes when taken, and for a conditional pseudo-branch when not. Before RA these may be absent.
  BlockId targets[2];
  bool rarely_taken = false;
  bool never_taken = false;
};

// ---- Vector ALU ----

enum class OutputModifier : uint8_t { None, Times2, Times4, Half };

/// Which extra word, if any, a VALU instruction has.
enum class Variant : uint8_t { Plain, Sdwa, Dpp16, Dpp8 };

/// Part of a dword. The offset counts from the operand's first byte, which need not be its register's.
struct Selection {
  uint8_t offset : 2;
  uint8_t bytes : 3;  ///< 1, 2 or 4.
  bool sign_extend : 1;

  static constexpr Selection dword() { return {0, 4, false}; }
  static constexpr Selection part(unsigned offset, unsigned bytes, bool sign_extend = false) {
    return {static_cast<uint8_t>(offset), static_cast<uint8_t>(bytes), sign_extend};
  }
  constexpr bool operator==(const Selection&) const = default;
};

/// The rest of the destination's register is preserved exactly if the result is sub-dword.
struct SdwaFields {
  Selection sources[2];
  Selection destination;
};

/// The hardware's values for `Dpp16Fields::control`.
namespace dpp {
constexpr uint16_t quad_perm(unsigned a, unsigned b, unsigned c, unsigned d) { return a | b << 2 | c << 4 | d << 6; }
constexpr uint16_t row_shl(unsigned lanes) { return 0x100 | lanes; }
constexpr uint16_t row_shr(unsigned lanes) { return 0x110 | lanes; }
constexpr uint16_t row_ror(unsigned lanes) { return 0x120 | lanes; }
inline constexpr uint16_t wave_shl1 = 0x130;
inline constexpr uint16_t wave_rol1 = 0x134;
inline constexpr uint16_t wave_shr1 = 0x138;
inline constexpr uint16_t wave_ror1 = 0x13c;
inline constexpr uint16_t row_mirror = 0x140;
inline constexpr uint16_t row_half_mirror = 0x141;
inline constexpr uint16_t row_bcast15 = 0x142;
inline constexpr uint16_t row_bcast31 = 0x143;
constexpr uint16_t row_share(unsigned lane) { return 0x150 | lane; }
constexpr uint16_t row_xmask(unsigned mask) { return 0x160 | mask; }
}  // namespace dpp

struct Dpp16Fields {
  uint16_t control;
  uint8_t row_mask;
  uint8_t bank_mask;
  bool bound_ctrl;  ///< A lane with no source reads zero, where it would otherwise not be written.
  bool fetch_inactive;
};

struct Dpp8Fields {
  uint32_t lanes;  ///< Three bits for each of eight lanes.
  bool fetch_inactive;
};

struct ValuFields {
  // A bit for each source. In packed math, `neg` and `opsel` are for the low halves, and `abs` is neg_hi.
  uint8_t neg = 0;
  uint8_t abs = 0;
  uint8_t opsel = 0;  ///< Outside VOP3P, bit 3 is for the destination. v_permlane*: bit 0 is fi, bit 1 bound_ctrl.
  uint8_t opsel_hi = 0;
  OutputModifier omod = OutputModifier::None;
  bool clamp : 1 = false;
  bool force_vop3 : 1 = false;  ///< Use VOP3 although the short encoding would do.
  uint8_t wait_exp = 7;         ///< VINTERP; 7 does not wait.
  Variant variant = Variant::Plain;
  union {
    Dpp8Fields dpp8{};
    Dpp16Fields dpp16;
    SdwaFields sdwa;
    Opcode opcode_y;  ///< VOPD. The results are X's and Y's; the operands are all of X's and then all of Y's.
  };

  static constexpr uint8_t opsel_destination = 1 << 3;

  void set_sdwa(SdwaFields fields) {
    variant = Variant::Sdwa;
    sdwa = fields;
  }
  void set_dpp16(Dpp16Fields fields) {
    variant = Variant::Dpp16;
    dpp16 = fields;
  }
  void set_dpp8(Dpp8Fields fields) {
    variant = Variant::Dpp8;
    dpp8 = fields;
  }
  bool is_sdwa() const { return variant == Variant::Sdwa; }
  bool is_dpp() const { return variant == Variant::Dpp16 || variant == Variant::Dpp8; }
};

// ---- Memory ----

/// A kind of memory that barriers order.
enum class Storage : uint8_t { Buffer, Gds, Image, Shared, TaskPayload, VmemOutput, Scratch, VgprSpill };

enum class Semantic : uint8_t {
  Acquire,
  Release,
  Volatile,
  Private,  ///< No other invocation looks, so barriers need not order it.
  Reorder,  ///< It may move across any access.
  Atomic,
  Rmw,
};

enum class Scope : uint8_t { Invocation, Subgroup, Workgroup, QueueFamily, Device };

/// An access's or a barrier's part in the memory model.
struct MemorySync {
  Flags<Storage> storage;
  Flags<Semantic> semantics;
  Scope scope = Scope::Invocation;
};

enum class MemoryFlag : uint8_t {
  Glc,  ///< Before gfx12. An atomic returns its old value only with this.
  Slc,
  Dlc,
  Swizzled,  ///< The descriptor swizzles. Not encoded.
  Offen,
  Idxen,
  Addr64,
  Tfe,
  Lwe,
  Lds,
  Gds,
  Nv,
  Unrm,
  Da,
  R128,
  A16,
  D16,
  DisableWqm,  ///< Helper lanes must not execute it. Not encoded.
};

/// gfx12's cache scopes, by their codes.
enum class CacheScope : uint8_t { ComputeUnit, ShaderEngine, Device, System };

/// By their codes on gfx10 and later.
enum class ImageDim : uint8_t { D1, D2, D3, Cube, D1Array, D2Array, D2Msaa, D2ArrayMsaa };

/// Operands by format, optional ones in brackets:
///   SMEM                   base, offset, [data if it stores], [second offset]
///   DS                     [address], [data], [data], [m0]
///   MUBUF, MTBUF           descriptor, address or undef, scalar offset, [data, or a TFE load's initial value]
///   MIMG                   descriptor, sampler or undef, data or undef, addresses...
///   Flat, global, scratch  vector address or undef, scalar address or undef, [data]
struct MemoryFields {
  int32_t offset = 0;  ///< Not SMEM, whose offset is an operand. For DS it is offset0.
  Flags<MemoryFlag, uint32_t> flags;
  MemorySync sync;
  uint8_t temporal_hint : 3 = 0;  ///< gfx12's TH field. For an atomic, bit 0 asks for the old value.
  CacheScope cache_scope : 2 = CacheScope::ComputeUnit;
  ImageDim dim : 3 = ImageDim::D1;
  uint8_t dmask = 0;
  uint8_t offset1 = 0;      ///< DS
  uint8_t data_format = 0;  ///< MTBUF's dfmt and nfmt, by their gfx6 codes on every generation.
  uint8_t number_format = 0;

  bool has(MemoryFlag flag) const { return flags.has(flag); }
};

/// VINTRP and LDSDIR.
struct AttributeFields {
  uint8_t attribute = 0;
  uint8_t channel = 0;
  bool high = false;       ///< VINTRP: the upper f16.
  uint8_t wait_vdst = 15;  ///< LDSDIR; 15 does not wait.
  uint8_t wait_vsrc = 1;   ///< LDSDIR on gfx12; 1 does not wait.
  MemorySync sync;         ///< LDSDIR
};

namespace export_target {
inline constexpr uint8_t mrt0 = 0;
inline constexpr uint8_t mrtz = 8;
inline constexpr uint8_t null = 9;
inline constexpr uint8_t pos0 = 12;
inline constexpr uint8_t primitive = 20;
inline constexpr uint8_t dual_source0 = 21;
inline constexpr uint8_t param0 = 32;
}  // namespace export_target

/// The operands are the four channels, and with `row_enable` m0.
struct ExportFields {
  uint8_t target = export_target::primitive;
  uint8_t enabled = 0xf;
  bool compressed = false;
  bool done = false;
  bool valid_mask = false;
  bool row_enable = false;
};

// ---- Pseudo-instructions ----

struct BarrierFields {
  MemorySync sync;
  Scope exec_scope = Scope::Invocation;
};

enum class ReduceOp : uint8_t { IAdd, IMul, FAdd, FMul, IMin, IMax, UMin, UMax, FMin, FMax, IAnd, IOr, IXor };

struct ReductionFields {
  ReduceOp op = ReduceOp::IAdd;
  uint8_t bits = 32;
  uint8_t cluster_size = 0;
};

}  // namespace aco
