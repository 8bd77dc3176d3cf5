#pragma once

#include <cstdint>
#include <vector>

#include "compiler/ir/program.h"
#include "emulator/dword.h"

namespace aco::emulator {

/// Where a program's values are kept. Until it has registers, each temporary gets registers of its own beyond the
/// real ones, so that instructions mean the same in every form.
class RegisterLayout {
public:
  explicit RegisterLayout(const Program& program);

  /// The index, within its bank, of the first register of an operand or a result.
  template <typename Value>
  uint32_t index_of(Value value) const {
    return is_virtual(value) ? indices_[value.temp()] : value.reg().number();
  }
  /// The byte of that register at which it starts.
  template <typename Value>
  unsigned byte_of(Value value) const {
    return is_virtual(value) ? 0 : value.reg().byte();
  }
  /// A phi's result has as many registers again directly after its own, which collect it as lanes arrive.
  template <typename Value>
  bool is_virtual(Value value) const {
    return !indices_.empty() && value.is_temp();
  }

  uint32_t scalar_count() const { return scalar_count_; }
  uint32_t vector_count() const { return vector_count_; }
  uint32_t real_vgpr_count() const { return real_vgpr_count_; }

private:
  IdVector<TempId, uint32_t> indices_;
  uint32_t scalar_count_ = PhysReg::first_vgpr;
  uint32_t vector_count_ = 0;
  uint32_t real_vgpr_count_ = 0;
};

/// The same dword in every lane, or one for each.
class Source {
public:
  explicit Source(Dword uniform) : uniform_(uniform) {}
  explicit Source(const Lanes& lanes) : lanes_(&lanes) {}

  const Dword& operator[](unsigned lane) const { return lanes_ ? (*lanes_)[lane] : uniform_; }

private:
  const Lanes* lanes_ = nullptr;
  Dword uniform_;
};

/// The upper dwords of the flat addresses that lead to LDS and to scratch.
inline constexpr uint32_t lds_aperture = 0x1'0000;
inline constexpr uint32_t scratch_aperture = 0x2'0000;

/// A wave's registers.
class Wave {
public:
  Wave(const Program& program, const RegisterLayout& layout);

  // ---- Its place in the launch ----

  /// Counts the waves of all workgroups.
  unsigned id = 0;
  unsigned group = 0;
  unsigned index_in_group = 0;
  /// The lanes that are real invocations and not helpers, at the start.
  LaneMask invocations = 0;

  /// SPI_PS_INPUT_ENA of its program, or 0.
  uint16_t pixel_inputs = 0;

  // ---- State ----

  FloatMode float_mode;
  /// Between s_set_gpr_idx_on and s_set_gpr_idx_off.
  bool indexes_vgprs = false;
  /// Before exec masks are explicit: the lanes that have been neither discarded nor demoted.
  LaneMask live = 0;

  unsigned size() const { return size_; }
  LaneMask all_lanes() const { return low_bits(size_); }
  LaneMask exec() const { return mask_at(reg::exec.index()).bits; }
  Qword exec_with_undefined() const { return mask_at(reg::exec.index()); }
  void set_exec(LaneMask mask) { write_mask({reg::exec, size_ == 64 ? rc::s2 : rc::s1}, {mask}); }

  /// Real registers, by number. vcc, m0, exec and scc are among the SGPRs, as `PhysReg` numbers them.
  Dword& sgpr(unsigned number) { return scalars_[number]; }
  Dword sgpr(unsigned number) const { return scalars_[number]; }
  Lanes& vgpr(unsigned number) { return vectors_[number]; }
  const Lanes& vgpr(unsigned number) const { return vectors_[number]; }
  /// How many real VGPRs there are: all that the program can name.
  unsigned vgpr_count() const { return vgpr_count_; }

  // ---- Whole registers, as machine instructions see them ----
  // `dword` counts from the register in which the value starts. Which bytes of it matter is up to the instruction.

  /// A constant has its own width and zero above; `null` is zero; an undefined operand is poison.
  Source source(Operand operand, unsigned dword = 0) const {
    return is_vector(operand) ? Source(vectors_[layout_->index_of(operand) + dword])
                              : Source(read_uniform(operand, dword));
  }
  Dword read(Operand operand, unsigned lane, unsigned dword = 0) const {
    return is_vector(operand) ? vectors_[layout_->index_of(operand) + dword][lane] : read_uniform(operand, dword);
  }
  Qword read64(Operand operand, unsigned lane) const {
    return Qword::of(read(operand, lane, 0), read(operand, lane, 1));
  }
  /// As many bits as there are lanes.
  Qword read_mask(Operand operand) const;

  Lanes& vector(Definition result, unsigned dword = 0) { return vectors_[layout_->index_of(result) + dword]; }
  /// A write to `null` is dropped.
  void write_scalar(Definition result, Dword value, unsigned dword = 0) {
    if (layout_->is_virtual(result) || result.reg() != reg::null) scalars_[layout_->index_of(result) + dword] = value;
  }
  /// Writes one dword or two, by the result's size.
  void write_mask(Definition result, Qword value);

  // ---- Values, as pseudo-instructions see them ----

  /// Up to four bytes from `offset` bytes into the value, zero-extended.
  Dword read_bytes(Operand operand, unsigned lane, unsigned offset, unsigned count) const;
  /// Changes no other byte. A scalar result ignores `lane`.
  void write_bytes(Definition result, unsigned lane, unsigned offset, unsigned count, Dword value);
  /// Makes the value undefined in these lanes.
  void poison(Definition result, LaneMask lanes);

  const RegisterLayout& layout() const { return *layout_; }

private:
  Qword mask_at(unsigned index) const {
    return Qword::of(scalars_[index], size_ == 64 ? scalars_[index + 1] : Dword());
  }
  static bool is_vector(Operand operand) { return operand.is_value() && operand.is_vgpr(); }
  Dword read_uniform(Operand operand, unsigned dword) const {
    const bool is_plain =
        operand.is_value() && (layout_->is_virtual(operand) || operand.reg().index() <= reg::vcc_hi.index());
    return is_plain ? scalars_[layout_->index_of(operand) + dword] : read_special(operand, dword);
  }
  /// Anything uniform that is neither an SGPR, vcc nor a temporary without a register.
  Dword read_special(Operand operand, unsigned dword) const;
  Dword special_scalar(PhysReg reg) const;

  const RegisterLayout* layout_;
  unsigned size_;
  unsigned vgpr_count_;
  std::vector<Dword> scalars_;
  std::vector<Lanes> vectors_;
};

}  // namespace aco::emulator
