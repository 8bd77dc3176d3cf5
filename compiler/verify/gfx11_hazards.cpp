// The hazards of gfx11 and later, most of which a field of s_waitcnt_depctr cures.

#include "compiler/ir/messages.h"
#include "compiler/verify/streams.h"

namespace aco::verify {
namespace {

using enum Level;

constexpr LevelRange from_gfx11{Gfx11, Gfx12};

bool is_trans(const Site& site) { return site.instruction.has(Trait::Trans); }
bool valu_reads(const Site& site, const Debt& debt) { return site.is_valu && debt.is_in(site.reads); }
Registers vgprs_of(const Site& site) { return (site.reads | site.writes) & registers::vgprs; }

// ---- LDSDIR overwrites a VGPR that is in use ----

bool lds_direct_writes(const Site& site, const Debt& debt) {
  return site.format() == Format::LdsDir && debt.is_in(site.writes);
}

// The age counts VALU instructions. `Debt::detail` is set once one was TRANS, which finishes out of order.

bool overtakes_valu(const Site& site, const Debt& debt) {
  return lds_direct_writes(site, debt) && depctr::va_vdst.read(site.depctr) > (debt.detail ? 0 : debt.age);
}

bool while_valu_in_flight(const Site& site, Debt& debt, Ledger& /*ledger*/) {
  // Only a register's latest use counts, and that opens a debt of its own.
  if (site.is_valu && debt.is_in(vgprs_of(site))) return false;
  if (is_trans(site)) debt.detail = 1;
  return !site.awaits(depctr::va_vdst) && falls_short(debt, site.is_valu, depctr::va_vdst.limit());
}

void open_memory_vgprs(const Site& site, Ledger& ledger) {
  if (!site.is_vmem() && !site.is_ds()) return;
  for_each_stream(completions_of(site), [&](Stream stream) { ledger.open(vgprs_of(site), pending_in(stream)); });
}

bool until_memory_has_read(const Site& site, Debt& debt, Ledger& /*ledger*/) {
  return !site.is_valu && !site.is_export() && !site.awaits(depctr::vm_vsrc) &&
         !site.drains(counter_of(stream_of(debt), site.target));
}

// ---- Forwarding of VGPRs ----

/// The age counts VALU instructions, and `Debt::detail` those that are TRANS.
bool until_trans_lands(const Site& site, Debt& debt, Ledger& /*ledger*/) {
  debt.detail += is_trans(site);
  return !site.awaits(depctr::va_vdst) && debt.detail < 2 && falls_short(debt, site.is_valu, 6);
}

/// `Debt::phase` for a VGPR that the VALU wrote. In the last, `Debt::detail` is the second VGPR.
enum SplitPhase : uint8_t { Written, ExecChanged, SecondWritten };

bool until_split_lands(const Site& site, Debt& debt, Ledger& ledger) {
  if (site.awaits(depctr::va_vdst)) return false;
  if (debt.phase == Written && site.is_salu() && overlap(site.writes, registers::exec)) debt.phase = ExecChanged;
  if (!site.is_valu) return true;
  // Only the latest write to a register is forwarded.
  if (debt.is_in(site.writes)) return false;
  if (debt.phase == SecondWritten) return !site.writes.test(debt.detail) && falls_short(debt, 1, 5);
  if (debt.phase == ExecChanged)
    (site.writes & registers::vgprs).for_each([&](unsigned second) {
      ledger.open({.reg = debt.reg, .detail = static_cast<uint16_t>(second), .phase = SecondWritten});
    });
  return falls_short(debt, 1, 3);
}

bool has_wave64_bugs(const Program& program) {
  return program.target.has(Feature::Wave64ForwardingBugs) && program.target.is_wave64();
}

// ---- Writes to an SGPR that the VALU has read ----

/// `Debt::phase`: the VALU has read the register; then it was overwritten.
enum SgprPhase : uint8_t { WasRead, Overwritten };

enum class Writer : uint8_t { Salu, Valu };

template <Writer By>
bool reads_new_value(const Site& site, const Debt& debt) {
  return debt.phase == Overwritten && (site.is_valu || (By == Writer::Salu && site.is_salu())) &&
         debt.is_in(site.reads);
}

template <Writer By>
bool is_writer(const Site& site) {
  return By == Writer::Salu ? site.is_salu() : site.is_valu;
}

template <Writer By>
bool until_write_lands(const Site& site, Debt& debt) {
  const DepctrField field = By == Writer::Salu           ? depctr::sa_sdst
                            : debt.is_in(registers::vcc) ? depctr::va_vcc
                                                         : depctr::va_sdst;
  if (field.read(site.depctr_for_mesa) == 0) debt.is_disputed = true;
  return !site.awaits(field);
}

/// The SGPRs that a VALU instruction reads as a lane mask or a carry.
Registers masks_of(const Site& site) {
  const std::span<const Slot> slots = site.instruction.info().operands();
  const bool has_mask =
      site.is_valu && !slots.empty() && (slots.back().type == ValueType::LaneMask || slots.back().place == Place::Vcc);
  return has_mask ? site.operand(slots.size() - 1) & registers::sgprs : Registers();
}

void open_masks(const Site& site, Ledger& ledger) { ledger.open(masks_of(site)); }

template <Writer By>
bool follow_mask(const Site& site, Debt& debt, Ledger& ledger) {
  if (debt.phase == Overwritten) {
    // Mesa takes a wait for the VALU's VGPRs as one for its SGPRs too.
    if (By == Writer::Valu && site.awaits(depctr::va_vdst)) debt.is_disputed = true;
    return until_write_lands<By>(site, debt);
  }
  // If this is another read as a mask, it opens a debt of its own.
  if (site.is_valu && overlap(site.reads, registers::scalars - registers::exec)) return false;
  if (is_writer<By>(site) && debt.is_in(site.writes)) ledger.open({.reg = debt.reg, .phase = Overwritten});
  return true;
}

// On gfx12, the debt for a read is that of the pair's even register.

/// So many SALU instructions outside SOPP let a SALU write land for the next reader.
constexpr unsigned salus_before_salu = 10;
constexpr unsigned salus_before_valu = 11;

Registers pair_at(unsigned even) { return registers_from(PhysReg(even), 2); }

void open_pairs(const Site& site, Ledger& ledger) {
  if (site.is_valu)
    (site.reads & registers::sgprs).for_each([&](unsigned index) {
      ledger.open({.reg = static_cast<uint16_t>(index & ~1U)});
    });
}

template <Writer By>
bool follow_pair(const Site& site, Debt& debt, Ledger& ledger) {
  if (debt.phase == Overwritten) {
    const bool counts = By == Writer::Salu && site.is_salu() && site.format() != Format::Sopp;
    return until_write_lands<By>(site, debt) && falls_short(debt, counts, salus_before_valu);
  }
  if (is_writer<By>(site) && site.writes.test_any(debt.reg, 2)) {
    const bool is_carry_out = site.is_valu && site.instruction.definitions().size() > 1;
    ledger.open(site.writes & pair_at(debt.reg),
                {.phase = Overwritten, .is_disputed = debt.is_disputed || is_carry_out});
  }
  return true;
}

template <Writer By>
void inherit_pairs(Ledger& ledger) {
  for (unsigned even = 0; even <= reg::vcc.index(); even += 2)
    ledger.open({.reg = static_cast<uint16_t>(even), .is_disputed = true});
  if (By == Writer::Salu) ledger.open(registers::sgprs, {.phase = Overwritten, .is_disputed = true});
}

bool reads_pair_early(const Site& site, const Debt& debt) {
  return reads_new_value<Writer::Salu>(site, debt) && (site.is_valu || debt.age < salus_before_salu);
}

bool is_only_read(const Debt& debt) { return debt.phase == WasRead; }

// ---- WMMA ----

bool multiplies_result(const Site& site, const Debt& debt) {
  if (!site.instruction.has(Trait::Wmma)) return false;
  // Every operand but the accumulator, which is the last.
  for (size_t index = 0; index + 1 < site.instruction.operands().size(); ++index)
    if (debt.is_in(site.operand(index))) return true;
  return false;
}

// ---- Export priority ----

/// `Debt::phase`: how much of the sequence after an export has run. `Debt::detail` is set if it had the wait.
enum PriorityPhase : uint8_t { Exported, Lowered, OneNop, TwoNops };

bool sets_priority(const Site& site, bool is_high) {
  return site.is(Opcode::s_setprio) &&
         (is_high ? site.instruction.salu().immediate >= 2 : site.instruction.salu().immediate == 0);
}

bool breaks_priority_sequence(const Site& site, const Debt& debt) {
  if (site.wait_states == 0) return false;
  switch (debt.phase) {
  case Exported: return !site.is_export() && !sets_priority(site, false);
  case TwoNops: return !site.is(Opcode::s_endpgm) && !(debt.detail && sets_priority(site, true));
  default: return !site.is(Opcode::s_nop) && !(debt.phase == Lowered && site.drains(Counter::Exp));
  }
}

bool follow_priority_sequence(const Site& site, Debt& debt, Ledger& /*ledger*/) {
  if (site.wait_states == 0) return true;
  if (site.is_export() || debt.phase == TwoNops || breaks_priority_sequence(site, debt)) return false;
  if (site.drains(Counter::Exp))
    debt.detail = 1;
  else
    debt.phase = std::min<unsigned>(debt.phase + site.wait_states, TwoNops);
  return true;
}

// clang-format off
constexpr PathRule rules[] = {
    {.text = "LDSDIR overwrites a VGPR that the VALU uses only with a wait_vdst that covers the use",
     .levels = from_gfx11,
     .first = [](const Site& site, Ledger& ledger) {
       if (site.is_valu) ledger.open(vgprs_of(site), {.detail = is_trans(site)});
     },
     .second = overtakes_valu,
     .between = while_valu_in_flight},
    {.text = "LDSDIR overwrites a VGPR that VMEM or DS uses only after a VALU instruction, an export or vm_vsrc(0)",
     .levels = from_gfx11,
     .first = open_memory_vgprs,
     .second = [](const Site& site, const Debt& debt) {
       return lds_direct_writes(site, debt) && !site.awaits(depctr::vm_vsrc);
     },
     .between = until_memory_has_read},
    {.text = "the VALU reads a TRANS result only after 6 VALU instructions, 2 TRANS or va_vdst(0)",
     .applies = with<Feature::TransForwardingBug>,
     .first = [](const Site& site, Ledger& ledger) { if (is_trans(site)) ledger.open(site.writes); },
     .second = valu_reads,
     .between = until_trans_lands},
    {.text = "two results with a write to exec between them are read together only after 5 VALU instructions "
             "or va_vdst(0)",
     .applies = has_wave64_bugs,
     .first = [](const Site& site, Ledger& ledger) { if (site.is_valu) ledger.open(site.writes & registers::vgprs); },
     .second = [](const Site& site, const Debt& debt) {
       return debt.phase == SecondWritten && valu_reads(site, debt) && site.reads.test(debt.detail);
     },
     .between = until_split_lands},
    {.text = "a SALU write to an SGPR that the VALU read as a mask is read only after sa_sdst(0)",
     .applies = has_wave64_bugs,
     .first = open_masks,
     .second = reads_new_value<Writer::Salu>,
     .between = follow_mask<Writer::Salu>},
    {.text = "a VALU write to an SGPR that it read as a mask is read only after va_sdst(0), or va_vcc(0) for vcc",
     .applies = has_wave64_bugs,
     .first = open_masks,
     .second = reads_new_value<Writer::Valu>,
     .between = follow_mask<Writer::Valu>},
    {.text = "a SALU write to an SGPR pair that the VALU has ever read is read only after sa_sdst(0) or 11 SALUs",
     .applies = with<Feature::SgprReadBug>,
     .first = open_pairs,
     .second = reads_pair_early,
     .between = follow_pair<Writer::Salu>,
     .inherit = inherit_pairs<Writer::Salu>,
     .may_outlast_part = is_only_read},
    {.text = "a VALU write to an SGPR pair that it has ever read is read only after va_sdst(0), or va_vcc(0) for vcc",
     .applies = with<Feature::SgprReadBug>,
     .first = open_pairs,
     .second = reads_new_value<Writer::Valu>,
     .between = follow_pair<Writer::Valu>,
     .inherit = inherit_pairs<Writer::Valu>,
     .may_outlast_part = is_only_read},
    {.text = "WMMA multiplies the result of another only after a VALU instruction",
     .levels = from_gfx11,
     .first = [](const Site& site, Ledger& ledger) { if (site.instruction.has(Trait::Wmma)) ledger.open(site.writes); },
     .second = multiplies_result,
     .between = [](const Site& site, Debt&, Ledger&) { return !site.is_valu; }},
    {.text = "the message that frees the VGPRs needs an s_nop directly before it",
     .applies = with<Feature::DeallocVgprs>,
     .first = [](const Site& site, Ledger& ledger) {
       if (site.wait_states != 0 && !site.is(Opcode::s_nop)) ledger.open();
     },
     .second = [](const Site& site, const Debt&) { return frees_vgprs(site.instruction, site.target); },
     .between = for_states<1>,
     .may_outlast_part = always},
    {.text = "a run of exports is followed by s_setprio 0, a wait for expcnt 0, two s_nops and s_setprio 2",
     .applies = [](const Program& program) {
       return program.target.has(Feature::ExportPriorityBug) && is_exporting(program.info.hardware_stage);
     },
     .first = [](const Site& site, Ledger& ledger) { if (site.is_export()) ledger.open(); },
     .second = breaks_priority_sequence,
     .between = follow_priority_sequence},
};
// clang-format on

}  // namespace

std::span<const PathRule> gfx11_hazard_rules() { return rules; }

}  // namespace aco::verify
