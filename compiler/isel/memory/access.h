// One description of an access serves every kind of memory, and one function turns it into an instruction.
#pragma once

#include <bit>

#include "compiler/isel/emitter.h"
#include "compiler/nir/indices.h"

namespace aco::isel {

/// The kind of instruction that reaches the memory.
enum class Path : uint8_t {
  ScalarPointer,
  ScalarBuffer,
  Buffer,
  Addr64,  ///< A pointer, through a buffer instruction.
  Flat,
  Global,
  Scratch,
  Lds,
};

/// The address is `offset` more than a multiple of `multiple`, a power of two.
struct Alignment {
  uint32_t multiple = 1;
  uint32_t offset = 0;

  /// How far the byte `position` of the access lies past a multiple of `unit`, which must divide `multiple`.
  unsigned skew(unsigned position, unsigned unit) const { return (offset + position) & (unit - 1); }
  /// The greatest power of two that is known to divide the address of that byte.
  unsigned at(unsigned position) const { return 1U << std::countr_zero((offset + position) | multiple); }
};

/// An operand that is undefined counts as 0. Any may be in either kind of register, or constant.
struct MemoryAccess {
  Path path = Path::Buffer;
  /// A descriptor or a 64-bit pointer. LDS and scratch have none.
  Operand base;
  /// Unsigned. A pointer adds it in 64 bits; everything else wraps at 32.
  Operand offset;
  int64_t constant = 0;
  /// Adding less than 2^31 to `offset` cannot wrap.
  bool has_small_offset = false;
  /// Buffers only: the record, and bytes that are added after swizzling.
  Operand index;
  Operand scalar_offset;
  Alignment alignment;
  Flags<Storage> storage;
  nir::AccessFlags flags;

  bool is_scalar() const { return path == Path::ScalarPointer || path == Path::ScalarBuffer; }
  bool is_swizzled() const { return flags.has(nir::Access::Swizzled); }
};

/// The path that the target has for a pointer that is not read by the scalar unit.
Path pointer_path(const Emitter& emitter);

/// Drivers keep descriptors and push constants in one 4 GiB window, and pass only the lower half of such a pointer.
Operand widen_pointer(Emitter& emitter, Operand pointer);

/// How many bytes of a lane lie together in a swizzled buffer.
unsigned swizzle_element_bytes(const Emitter& emitter);

/// Emits a load, store or atomic of the access's path for the address `position` bytes further on. It has a result
/// unless `result` has no bytes. `data` is in VGPRs. What the offset field cannot hold is added to the registers.
Emitted emit_access(Emitter& emitter, const MemoryAccess& access, unsigned position, Opcode opcode, RegClass result,
                    std::span<const Operand> data = {});

/// The value as an operand in m0. A constant is loaded straight into it.
Operand define_m0(Emitter& emitter, Operand value);

/// Appends what bounds an LDS address, on the targets that have that, and emits the DS instruction.
Emitted emit_lds(Emitter& emitter, Opcode opcode, RegClass result, std::span<const Operand> given);

}  // namespace aco::isel
