#pragma once

#include "compiler/hw/hazards/cure.h"
#include "compiler/hw/hazards/register_ages.h"
#include "compiler/hw/hazards/registers.h"

namespace aco::hazards {

/// A VALU's read exposes an SGPR: the hardware then fails to track the next write to it, and readers must wait for
/// that themselves.
///
/// On gfx11 in wave64 only a read as a lane mask exposes, until a VALU reads another SGPR. On gfx12 every read exposes
/// its aligned pair for good.
class ScalarForwarding {
public:
  ScalarForwarding(const Target& target, bool follows_part)
      : watches_masks_(target.has(Feature::Wave64ForwardingBugs) && target.is_wave64()),
        watches_pairs_(target.has(Feature::SgprReadBug)) {
    if (watches_pairs_ && follows_part) {
      exposed_.set(0, reg::m0.index());
      has_unknown_writes_ = true;
    }
  }

  bool applies() const { return watches_masks_ || watches_pairs_; }

  void check(const Instruction& instruction, Cure& cure) const {
    if (has_unknown_writes_ && !is_wait_for_salu(instruction)) [[unlikely]]
      cure.await(depctr::sa_sdst, "the previous part may have SGPR writes in flight");
    if (!salu_writes_.any() && !valu_writes_.any()) return;
    if (!instruction.is_valu() && !instruction.is_salu()) return;
    for (const Operand& source : instruction.operands())
      if (is_tracked(source.reg())) check_read(source.range(), instruction.is_valu(), cure);
    if (instruction.is(Opcode::s_cbranch_vccz) || instruction.is(Opcode::s_cbranch_vccnz))
      check_read(vcc_range, false, cure);
  }

  void check_exit(Cure& cure) const {
    if (salu_writes_.any()) cure.await(depctr::sa_sdst);
    if (valu_writes_.intersects(vcc_range)) cure.await(depctr::va_vcc);
    if ((valu_writes_ - vcc_set).any()) cure.await(depctr::va_sdst);
    // gfx12's exposure has no end, so there the next part assumes it.
    if (watches_masks_ && exposed_.any()) cure.fill(Filler::ScalarRead, nullptr, unexposed_sgpr());
  }

  /// An instruction reads before it writes. Only on gfx12 can that expose its own result.
  void execute_valu(const Instruction& instruction) {
    if (watches_pairs_)
      expose_pairs(instruction);
    else if (exposed_.any())
      end_other_exposures(instruction);
    for (const Definition& result : instruction.definitions()) {
      if (!is_tracked(result.reg())) continue;
      ScalarSet written;
      written.add(result.range());
      valu_writes_ |= written & exposed_;
    }
    if (watches_masks_ && mask_readers.contains(instruction.opcode())) {
      const Operand& mask = instruction.operands().back();
      if (is_tracked(mask.reg())) exposed_.add(mask.range());
    }
  }

  void execute_salu(const Instruction& instruction) {
    if (instruction.format() == Format::Sopp) return;
    // A SALU instruction that reads an SGPR waits for the VALU's writes by itself. That is not known of a ttmp.
    if (valu_writes_.any()) {
      for (const Operand& source : instruction.operands())
        if (source.reg() <= reg::vcc_hi) await((is_vcc(source.reg()) ? depctr::va_vcc : depctr::va_sdst).wait_for(0));
    }
    if (watches_pairs_ && salu_writes_.any()) salu_writes_.tick();
    if (!exposed_.any()) return;
    for (const Definition& result : instruction.definitions()) {
      if (!is_tracked(result.reg())) continue;
      for (unsigned i = 0; i < result.dwords(); ++i)
        if (exposed_.test(result.reg().index() + i)) salu_writes_.mark({result.reg().plus_dwords(i), 4});
    }
  }

  void await(uint16_t immediate) {
    if (depctr::sa_sdst.read(immediate) == 0) {
      salu_writes_.clear();
      has_unknown_writes_ = false;
    }
    if (depctr::va_sdst.read(immediate) == 0) valu_writes_ &= vcc_set;
    if (depctr::va_vcc.read(immediate) == 0) valu_writes_ -= vcc_set;
  }

  bool join(const ScalarForwarding& other) {
    bool changed = exposed_.join(other.exposed_);
    changed |= salu_writes_.join(other.salu_writes_);
    changed |= valu_writes_.join(other.valu_writes_);
    return join_flag(has_unknown_writes_, other.has_unknown_writes_) || changed;
  }

private:
  // On gfx12, this many later SALU instructions push a write out of the pipeline.
  static constexpr unsigned salus_before_salu_read = 10;
  static constexpr unsigned salus_before_valu_read = 11;

  static constexpr BitSet<128> vcc_set = [] {
    BitSet<128> set;
    set.set(reg::vcc.index(), 2);
    return set;
  }();

  /// Not m0, null or exec.
  static bool is_tracked(PhysReg reg) { return reg < reg::m0; }

  static bool is_wait_for_salu(const Instruction& instruction) {
    return instruction.is(Opcode::s_waitcnt_depctr) && depctr::sa_sdst.read(instruction.salu().immediate) == 0;
  }

  void check_read(RegRange range, bool by_valu, Cure& cure) const {
    if (salu_writes_.youngest(range) < (by_valu ? salus_before_valu_read : salus_before_salu_read))
      cure.await(depctr::sa_sdst, "it reads an SGPR that a VALU read and the SALU then wrote");
    if (by_valu && valu_writes_.intersects(range))
      cure.await(is_vcc(range.first) ? depctr::va_vcc : depctr::va_sdst,
                 "it reads an SGPR that a VALU read and a VALU then wrote");
  }

  void expose_pairs(const Instruction& valu) {
    for (const Operand& source : valu.operands())
      if (is_tracked(source.reg())) {
        exposed_.set(source.reg().index());
        exposed_.set(source.reg().index() ^ 1);
      }
  }

  void end_other_exposures(const Instruction& valu) {
    for (const Operand& source : valu.operands()) {
      if (!is_tracked(source.reg())) continue;
      ScalarSet read;
      read.add(source.range());
      exposed_ &= read;
    }
  }

  unsigned unexposed_sgpr() const {
    for (unsigned number = 0; number < reg::vcc.index(); ++number)
      if (!exposed_.test(number)) return number;
    // Each is exposed on some path. Reading one leaves only itself, and the next round reads another.
    return 0;
  }

  /// The mask is their last operand.
  static constexpr OpcodeSet mask_readers = {Opcode::v_cndmask_b32,   Opcode::v_cndmask_b16,  Opcode::v_addc_co_u32,
                                             Opcode::v_subb_co_u32,   Opcode::v_div_fmas_f32, Opcode::v_div_fmas_f64,
                                             Opcode::v_subbrev_co_u32};

  ScalarSet exposed_;
  /// The writes to exposed registers that nothing has waited for.
  RegisterAges<128, salus_before_valu_read> salu_writes_;
  ScalarSet valu_writes_;
  /// An earlier part may have left such writes.
  bool has_unknown_writes_ = false;
  bool watches_masks_;
  bool watches_pairs_;
};

}  // namespace aco::hazards
