// The address forms of each path. Nothing is remembered between instructions: the part of a constant that goes to a
// register is rounded so that neighbours compute the same sum, and `vn` keeps one.
#include "compiler/isel/memory/access.h"

#include <array>

#include "compiler/codec/memory_operands.h"
#include "compiler/ir/constraints.h"
#include "compiler/ir/descriptors.h"
#include "compiler/isel/memory/policy.h"
#include "compiler/nir/abi/layout.h"

namespace aco::isel {
namespace {

using enum Opcode;

/// An instruction's operands before its data, and the fields that belong to them.
struct AddressForm {
  std::array<Operand, 3> operands;
  unsigned count = 0;
  int32_t offset = 0;
  Flags<MemoryFlag, uint32_t> flags = {};
};

struct DividedConstant {
  int32_t field;
  int64_t excess;
};

DividedConstant divide(int64_t constant, OffsetRange range) {
  if (range.contains(constant)) return {static_cast<int32_t>(constant), 0};
  // A register that dips below the start of a buffer would be out of bounds, whatever the field adds.
  const int64_t field = constant < 0 ? 0 : constant & range.highest;
  return {static_cast<int32_t>(field), constant - field};
}

Operand or_zero(Operand operand) { return operand.is_undefined() ? Operand::constant(0) : operand; }

class Addresser {
public:
  Addresser(Emitter& emitter, const MemoryAccess& access, unsigned position)
      : emitter_(emitter), access_(access), constant_(access.constant + position) {}

  AddressForm form() {
    switch (access_.path) {
    case Path::ScalarPointer: return scalar_pointer();
    case Path::ScalarBuffer: return scalar_buffer();
    case Path::Buffer: return buffer();
    case Path::Addr64: return addr64();
    case Path::Flat: return flat();
    case Path::Global: return global();
    default: return scratch();
    }
  }

  /// `unit` is the size of each half of a pair, and 0 for any other access.
  AddressForm lds(unsigned unit) {
    const int64_t constant = wrapped_constant();
    // gfx6 checks the register alone. If the field cannot hold the constant, the register may be negative without it.
    int64_t excess = range_of(Format::Ds).contains(constant) ? 0 : constant;
    if (unit != 0 && excess == 0 && !OffsetRange{0, int64_t{UINT8_MAX - 1} * unit, unit}.contains(constant)) {
      // Rounded to half of the fields' reach, the sum serves the rest of this access too.
      const int64_t rounded = std::max<int64_t>(sign_extend(access_.constant, 32), 0) & -(int64_t{128} * unit);
      excess = rounded + constant % unit;
    }
    const Operand address = access_.offset.is_sgpr() ? emitter_.in_vgprs(access_.offset) : access_.offset;
    return {{emitter_.in_vgprs(plus(address, excess))}, 1, static_cast<int32_t>(constant - excess)};
  }

private:
  struct Pointer {
    Operand base;
    Operand offset;
  };

  OffsetRange range_of(Format format) const { return offset_range(format, emitter_.target()); }
  int64_t wrapped_constant() const { return sign_extend(constant_, 32); }
  Operand plus(Operand offset, int64_t constant) const {
    return emitter_.add(or_zero(offset), Operand::constant(emitter_.target(), constant));
  }

  /// Adds to the offset where that cannot wrap, since one addition is cheaper than two.
  Pointer pointer_plus(Pointer pointer, int64_t constant) const {
    if (constant == 0) return pointer;
    const int64_t room = pointer.offset.is_undefined() ? UINT32_MAX : access_.has_small_offset ? INT32_MAX : 0;
    if (0 < constant && constant <= room) return {pointer.base, plus(pointer.offset, constant)};
    const bool is_narrow = 0 < constant && constant <= UINT32_MAX;
    const Operand addend = is_narrow ? Operand::constant(emitter_.target(), constant) : emitter_.constant(constant, 8);
    return {emitter_.add_wide(pointer.base, addend), pointer.offset};
  }
  Pointer pointer_plus(int64_t constant) const { return pointer_plus({access_.base, access_.offset}, constant); }
  Operand sum_of(Pointer pointer) const {
    return emitter_.in_vgprs(emitter_.add_wide(pointer.base, or_zero(pointer.offset)));
  }

  // ---- Scalar loads ----

  /// The scalar unit drops the low bits of each offset by itself, so only whole dwords go in the field.
  bool fits_scalar_field(int64_t constant) const {
    if (constant < 0 || constant % 4 != 0 || !range_of(Format::Smem).contains(constant)) return false;
    return access_.offset.is_undefined() || emitter_.has(Feature::SmemImmediateWithSgpr);
  }

  AddressForm scalar_form(Operand base, Operand offset, int64_t field) const {
    base = emitter_.in_sgprs(base);
    if (offset.is_undefined()) return {{base, Operand::constant(field)}, 2};
    if (field == 0) return {{base, emitter_.in_sgprs(offset)}, 2};
    return {{base, Operand::constant(field), emitter_.in_sgprs(offset)}, 3};
  }

  AddressForm scalar_pointer() const {
    if (constant_ == 0 || fits_scalar_field(constant_)) return scalar_form(access_.base, access_.offset, constant_);
    const Pointer pointer = pointer_plus(constant_);
    return scalar_form(pointer.base, pointer.offset, 0);
  }

  AddressForm scalar_buffer() const {
    const int64_t constant = wrapped_constant();
    if (constant == 0 || fits_scalar_field(constant)) return scalar_form(access_.base, access_.offset, constant);
    return scalar_form(access_.base, plus(access_.offset, constant), 0);
  }

  // ---- Buffers ----

  Operand legal_scalar_offset(Operand offset) const {
    if (offset.is_undefined() || offset.is_constant(0)) return Operand::constant(0);
    const bool is_inline = offset.is_constant() && !offset.is_literal();
    return is_inline && emitter_.has(Feature::BufferConstantSoffset) ? offset : emitter_.in_sgprs(offset);
  }

  AddressForm buffer() const {
    const DividedConstant constant = divide(wrapped_constant(), range_of(Format::Mubuf));
    const bool has_index = !access_.index.is_undefined();
    Operand offset = constant.excess ? plus(access_.offset, constant.excess) : access_.offset;
    Operand scalar_offset = access_.scalar_offset;
    // The scalar offset is neither swizzled nor held against the size of a record.
    if (!offset.is_vgpr() && scalar_offset.is_undefined() && !has_index && !access_.is_swizzled() &&
        !emitter_.has(Feature::BufferSoffsetBug))
      std::swap(offset, scalar_offset);

    AddressForm form{{emitter_.in_sgprs(access_.base), Operand::undefined(rc::v1), legal_scalar_offset(scalar_offset)},
                     3,
                     constant.field};
    const bool has_offset = !offset.is_undefined();
    if (has_index && has_offset)
      form.operands[1] = emitter_.concatenate({access_.index, offset}, true);
    else if (has_index || has_offset)
      form.operands[1] = emitter_.in_vgprs(has_index ? access_.index : offset);
    form.flags.set(MemoryFlag::Idxen, has_index);
    form.flags.set(MemoryFlag::Offen, has_offset);
    return form;
  }

  // ---- Pointers ----

  /// A uniform pointer is the base of a descriptor with no bounds. Any other is added to a base of 0.
  AddressForm addr64() const {
    const DividedConstant constant = divide(constant_, range_of(Format::Mubuf));
    const Pointer pointer = pointer_plus(constant.excess);
    const bool is_uniform = !pointer.base.is_vgpr();
    const Operand zero = Operand::constant(0);
    const Operand descriptor = emitter_.concatenate(
        {is_uniform ? emitter_.low(pointer.base) : zero, is_uniform ? emitter_.high(pointer.base) : zero,
         Operand::constant(UINT32_MAX), Operand::constant(raw_buffer_format(emitter_.target()))});
    const bool has_vector_offset = pointer.offset.is_vgpr();
    AddressForm form{
        {descriptor, Operand::undefined(rc::v1), has_vector_offset ? zero : legal_scalar_offset(pointer.offset)},
        3,
        constant.field};
    if (!is_uniform) {
      form.operands[1] = has_vector_offset ? sum_of(pointer) : pointer.base;
      form.flags = MemoryFlag::Addr64;
    } else if (has_vector_offset && access_.has_small_offset && constant.excess == 0) {
      form.operands[1] = pointer.offset;
      form.flags = MemoryFlag::Offen;
    } else if (has_vector_offset) {
      // With `offen`, even the largest descriptor would cut off an access that ends past 4 GiB.
      form.operands[1] = emitter_.concatenate({pointer.offset, zero});
      form.flags = MemoryFlag::Addr64;
    }
    return form;
  }

  AddressForm flat() const { return {{sum_of(pointer_plus(constant_)), Operand::undefined(rc::s1)}, 2}; }

  AddressForm global() const {
    const DividedConstant constant = divide(constant_, range_of(Format::Global));
    const Pointer pointer = pointer_plus(constant.excess);
    if (pointer.base.is_vgpr()) return {{sum_of(pointer), Operand::undefined(rc::s1)}, 2, constant.field};
    return {{emitter_.in_vgprs(or_zero(pointer.offset)), emitter_.in_sgprs(pointer.base)}, 2, constant.field};
  }

  /// One register at most and no negative field: that avoids every case that some generation gets wrong.
  AddressForm scratch() const {
    const DividedConstant constant = divide(wrapped_constant(), {0, range_of(Format::Scratch).highest});
    const Operand offset = plus(access_.offset, constant.excess);
    AddressForm form{{Operand::undefined(rc::v1), Operand::undefined(rc::s1)}, 2, constant.field};
    const bool needs_register = emitter_.target().level() < Level::Gfx10_3;
    if (offset.is_vgpr())
      form.operands[0] = offset;
    else if (!offset.is_constant(0) || needs_register)
      form.operands[1] = emitter_.in_sgprs(offset);
    return form;
  }

  Emitter& emitter_;
  const MemoryAccess& access_;
  int64_t constant_;
};

Emitted emit_with_result(Emitter& emitter, Opcode opcode, RegClass result, std::span<const Operand> operands) {
  if (result.bytes() == 0) return emitter.emit_list(opcode, {}, operands);
  const Definition definition = emitter.temp(result);
  return emitter.emit_list(opcode, {&definition, 1}, operands);
}

}  // namespace

Path pointer_path(const Emitter& emitter) {
  return emitter.has(global_load_dword) ? Path::Global : emitter.has(flat_load_dword) ? Path::Flat : Path::Addr64;
}

Operand widen_pointer(Emitter& emitter, Operand pointer) {
  if (pointer.bytes() == 8) return pointer;
  return emitter.concatenate({emitter.scalar(pointer), Operand::constant(nir::abi::pointer_window(emitter.target()))});
}

unsigned swizzle_element_bytes(const Emitter& emitter) { return emitter.target().level() < Level::Gfx9 ? 4 : 16; }

Operand define_m0(Emitter& emitter, Operand value) {
  if (!value.is_constant()) return emitter.fixed(value, reg::m0);
  return Operand(emitter.emit(p_parallelcopy, {emitter.temp(rc::s1, reg::m0)}, {value})->definition());
}

Emitted emit_lds(Emitter& emitter, Opcode opcode, RegClass result, std::span<const Operand> given) {
  std::array<Operand, 4> operands;
  auto end = std::ranges::copy(given, operands.begin()).out;
  if (emitter.has(Feature::LdsBoundedByM0)) *end++ = define_m0(emitter, Operand::constant(UINT32_MAX));
  return emit_with_result(emitter, opcode, result, {operands.begin(), end});
}

Emitted emit_access(Emitter& emitter, const MemoryAccess& access, unsigned position, Opcode opcode, RegClass result,
                    std::span<const Operand> data) {
  const bool is_lds = access.path == Path::Lds;
  const unsigned unit = !is_lds || !has_two_offsets(opcode) ? 0 : data.empty() ? result.bytes() / 2 : data[0].bytes();
  Addresser addresser(emitter, access, position);
  const AddressForm form = is_lds ? addresser.lds(unit) : addresser.form();

  std::array<Operand, 4> room;
  const std::span<Operand> operands(room.data(), form.count + data.size());
  std::ranges::copy(data, std::copy_n(form.operands.begin(), form.count, operands.begin()));
  const Emitted emitted =
      is_lds ? emit_lds(emitter, opcode, result, operands) : emit_with_result(emitter, opcode, result, operands);
  MemoryFields& fields = emitted->memory();
  fields.flags = form.flags;
  fields.offset = form.offset;
  if (unit != 0) {
    fields.offset /= static_cast<int32_t>(unit);
    fields.offset1 = static_cast<uint8_t>(fields.offset + 1);
  }
  apply_policy(*emitted, access.storage, access.flags, emitter.target());
  return emitted;
}

}  // namespace aco::isel
