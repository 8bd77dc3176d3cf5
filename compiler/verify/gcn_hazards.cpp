// The hazards of gfx6 to gfx9, which distance alone cures.

#include "compiler/ir/opcode_set.h"
#include "compiler/verify/path_rules.h"

namespace aco::verify {
namespace {

using enum Level;
using enum Opcode;

constexpr LevelRange gcn{Gfx6, Gfx9};

// ---- Writes that take time to land ----

template <const Registers& Among>
void valu_writes(const Site& site, Ledger& ledger) {
  if (site.is_valu) ledger.open(site.writes & Among);
}

template <const Registers& Among>
void salu_writes(const Site& site, Ledger& ledger) {
  if (site.is_salu()) ledger.open(site.writes & Among);
}

/// Whoever reads a register that a load has rewritten has waited for that load. Mesa accepts any later write.
template <unsigned States>
bool until_landed(const Site& site, Debt& debt, Ledger& /*ledger*/) {
  if (debt.is_in(site.writes) && site.instruction.is_memory()) return false;
  if (debt.is_in(site.writes)) debt.is_disputed = true;
  return falls_short(debt, site.wait_states, States);
}

constexpr OpcodeSet lane_reads{v_readlane_b32, v_readlane_b32_e64};
constexpr OpcodeSet lane_selects = lane_reads | OpcodeSet{v_writelane_b32, v_writelane_b32_e64};
constexpr OpcodeSet m0_messages{s_sendmsg, s_sendmsghalt, s_ttracedata};
constexpr OpcodeSet m0_addressing{s_movrels_b32,       s_movrels_b64,      s_movreld_b32,         s_movreld_b64,
                                  ds_write_addtid_b32, ds_read_addtid_b32, buffer_store_lds_dword};

bool is_dpp(const Site& site) { return site.instruction.is_valu() && site.instruction.valu().is_dpp(); }

bool is_scalar_buffer_load(const Site& site) {
  return site.is_smem() && site.instruction.has(Trait::Load) && site.instruction.operand(0).dwords() == 4;
}

bool reads_zero_flag(const Site& site, const Debt& debt) {
  return site.is_valu && site.reads.test((debt.is_in(registers::vcc) ? reg::vccz : reg::execz).index());
}

constexpr Registers vcc_and_exec = registers::vcc | registers::exec;

// ---- Wide stores ----

void open_wide_store(const Site& site, Ledger& ledger) {
  if (!site.is_vmem()) return;
  const Registers data = site.stored_data();
  if (data.count() <= 2) return;
  if (site.format() == Format::Mimg) {
    if (site.has(MemoryFlag::R128) || site.instruction.operand(0).dwords() == 4)
      ledger.open(data, {.is_disputed = true});
  } else if (!is_buffer(site.format()) || !site.instruction.operand(2).has_reg()) {
    ledger.open(data);
  }
}

// ---- Hardware registers ----

/// The immediate of s_getreg and s_setreg.
struct HardwareField {
  static constexpr unsigned mode = 1;
  static constexpr unsigned trap_status = 3;
  static constexpr unsigned vskip_bit = 28;

  explicit HardwareField(const Site& site) : bits(site.instruction.salu().immediate) {}
  unsigned id() const { return bits & 0x3f; }
  bool covers(unsigned bit) const { return bit - (bits >> 6 & 0x1f) <= bits >> 11; }

  unsigned bits;
};

bool is_setreg(const Site& site) { return site.is(s_setreg_b32) || site.is(s_setreg_imm32_b32); }

void open_setreg(const Site& site, Ledger& ledger) {
  if (is_setreg(site)) ledger.open({.detail = static_cast<uint16_t>(HardwareField(site).id())});
}

void open_vskip(const Site& site, Ledger& ledger) {
  if (site.is(s_setvskip)) ledger.open({.is_disputed = true});
  if (!is_setreg(site)) return;
  const HardwareField field(site);
  if (field.id() == HardwareField::mode && field.covers(HardwareField::vskip_bit)) ledger.open();
}

// ---- Runs of SMEM ----

/// `Debt::phase`: what the register is to the run.
enum RunRole : uint8_t { RunSource, RunResult };

void open_run(const Site& site, Ledger& ledger) {
  if (!site.is_smem()) return;
  ledger.open(site.reads, {.phase = RunSource});
  ledger.open(site.writes, {.phase = RunResult});
}

bool in_run(const Site& site, Debt& /*debt*/, Ledger& /*ledger*/) { return site.is_smem() || site.wait_states == 0; }

/// `Debt::detail` says whether the first instruction has the property, and one of the two must.
template <bool (*Property)(const Site&)>
void open_smem(const Site& site, Ledger& ledger) {
  if (site.is_smem()) ledger.open({.detail = Property(site)});
}

template <bool (*Property)(const Site&)>
bool either_smem(const Site& site, const Debt& debt) {
  return site.is_smem() && (debt.detail || Property(site));
}

bool writes_memory(const Site& site) { return site.writes_memory(); }
bool overwrites_own_source(const Site& site) { return overlap(site.reads, site.writes); }

// clang-format off
constexpr PathRule rules[] = {
    {.text = "VMEM reads an SGPR only 5 wait states after the VALU wrote it",
     .levels = gcn,
     .llvm_obeys = since<Gfx8>,
     .first = valu_writes<registers::scalars>,
     .second = [](const Site& site, const Debt& debt) { return site.is_vmem() && debt.is_in(site.reads); },
     .between = until_landed<5>},
    {.text = "an SGPR selects a lane only 4 wait states after the VALU wrote it",
     .levels = gcn,
     .first = valu_writes<registers::scalars>,
     .second = [](const Site& site, const Debt& debt) {
       return lane_selects.contains(site.instruction.opcode()) && debt.is_in(site.operand(1));
     },
     .between = until_landed<4>},
    {.text = "v_div_fmas reads vcc only 4 wait states after the VALU wrote it",
     .levels = gcn,
     .first = valu_writes<registers::vcc>,
     .second = [](const Site& site, const Debt&) { return site.is(v_div_fmas_f32) || site.is(v_div_fmas_f64); },
     .between = until_landed<4>},
    {.text = "the VALU reads vccz or execz only 5 wait states after it wrote vcc or exec",
     .levels = gcn,
     .mesa_obeys = false,
     .first = valu_writes<vcc_and_exec>,
     .second = reads_zero_flag,
     .between = until_landed<5>},
    {.text = "the VALU overwrites the data of a store of over 64 bits only after 1 wait state",
     .levels = gcn,
     .llvm_obeys = since<Gfx7>,
     .first = open_wide_store,
     .second = [](const Site& site, const Debt& debt) { return site.is_valu && debt.is_in(site.writes); },
     .between = for_states<1>},
    {.text = "a hardware register is read or set only 2 wait states after s_setreg",
     .levels = gcn,
     .first = open_setreg,
     .second = [](const Site& site, const Debt& debt) {
       return (is_setreg(site) || site.is(s_getreg_b32)) && HardwareField(site).id() == debt.detail;
     },
     .between = for_states<2>},
    {.text = "a vector instruction comes only 2 wait states after a change of vskip",
     .levels = gcn,
     .first = open_vskip,
     .second = [](const Site& site, const Debt&) {
       return site.is_valu || site.is_vmem() || site.is_ds() || site.is_export();
     },
     .between = for_states<2>},
    {.text = "GDS, s_sendmsg and s_ttracedata come only 1 wait state after the SALU wrote m0",
     .levels = gcn,
     .llvm_obeys = since<Gfx8>,
     .first = salu_writes<registers::m0>,
     .second = [](const Site& site, const Debt&) {
       return site.has(MemoryFlag::Gds) || m0_messages.contains(site.instruction.opcode());
     },
     .between = for_states<1>},
    {.text = "SMEM reads an SGPR only 4 wait states after the VALU wrote it",
     .levels = {Gfx6, Gfx6},
     .first = valu_writes<registers::scalars>,
     .second = [](const Site& site, const Debt& debt) { return site.is_smem() && debt.is_in(site.reads); },
     .between = until_landed<4>},
    {.text = "s_buffer_load reads its descriptor only 4 wait states after the SALU wrote it",
     .levels = {Gfx6, Gfx6},
     .first = salu_writes<registers::sgprs>,
     .second = [](const Site& site, const Debt& debt) {
       return is_scalar_buffer_load(site) && debt.is_in(site.operand(0));
     },
     .between = until_landed<4>},
    {.text = "s_buffer_load reads its offset only 4 wait states after the SALU wrote it",
     .levels = {Gfx6, Gfx6},
     .mesa_obeys = false,
     .first = salu_writes<registers::scalars>,
     .second = [](const Site& site, const Debt& debt) {
       return is_scalar_buffer_load(site) && debt.is_in(site.operand(1));
     },
     .between = until_landed<4>},
    {.text = "a lane of a VGPR is read only 1 wait state after v_interp wrote it",
     .levels = {Gfx6, Gfx6},
     .first = [](const Site& site, Ledger& ledger) { if (site.format() == Format::Vintrp) ledger.open(site.writes); },
     .second = [](const Site& site, const Debt& debt) {
       return (lane_reads.contains(site.instruction.opcode()) || site.is(v_readfirstlane_b32)) &&
              debt.is_in(site.reads);
     },
     .between = for_states<1>},
    {.text = "DPP comes only 5 wait states after the VALU wrote exec",
     .levels = {Gfx8, Gfx9},
     .first = valu_writes<registers::exec>,
     .second = [](const Site& site, const Debt&) { return is_dpp(site); },
     .between = for_states<5>},
    {.text = "DPP reads a VGPR only 2 wait states after the VALU wrote it",
     .levels = {Gfx8, Gfx9},
     .first = valu_writes<registers::vgprs>,
     .second = [](const Site& site, const Debt& debt) { return is_dpp(site) && debt.is_in(site.operand(0)); },
     .between = until_landed<2>},
    {.text = "a DPP instruction reads its other VGPRs, too, only 2 wait states after the VALU wrote them",
     .levels = {Gfx8, Gfx9},
     .mesa_obeys = false,
     .first = valu_writes<registers::vgprs>,
     .second = [](const Site& site, const Debt& debt) { return is_dpp(site) && debt.is_in(site.reads); },
     .between = until_landed<2>},
    {.text = "s_rfe comes only 1 wait state after s_setreg of TRAPSTS",
     .levels = {Gfx8, Gfx9},
     .mesa_obeys = false,
     .first = open_setreg,
     .second = [](const Site& site, const Debt& debt) {
       return debt.detail == HardwareField::trap_status && (site.is(s_rfe_b64) || site.is(s_rfe_restore_b64));
     },
     .between = for_states<1>},
    {.text = "SMEM that writes memory needs 1 wait state between itself and other SMEM",
     .levels = {Gfx8, Gfx9},
     .llvm_obeys = with<Feature::XnackReplay>,
     .first = open_smem<writes_memory>,
     .second = either_smem<writes_memory>,
     .between = for_states<1>},
    {.text = "xnack replays a run of SMEM, so 1 wait state must part a result from a source that it overlaps",
     .applies = with<Feature::XnackReplay>,
     .first = open_run,
     .second = [](const Site& site, const Debt& debt) {
       return site.is_smem() && debt.is_in(debt.phase == RunSource ? site.writes : site.reads);
     },
     .between = in_run},
    {.text = "xnack replays a run of SMEM, so one that overwrites its own source needs 1 wait state on each side",
     .applies = with<Feature::XnackReplay>,
     .mesa_obeys = false,
     .first = open_smem<overwrites_own_source>,
     .second = either_smem<overwrites_own_source>,
     .between = for_states<1>},
    {.text = "interpolation, s_movrel and LDS addressing use m0 only 1 wait state after the SALU wrote it",
     .levels = {Gfx9, Gfx9},
     .first = salu_writes<registers::m0>,
     .second = [](const Site& site, const Debt&) {
       return site.format() == Format::Vintrp || site.has(MemoryFlag::Lds) ||
              m0_addressing.contains(site.instruction.opcode());
     },
     .between = for_states<1>},
};
// clang-format on

}  // namespace

std::span<const PathRule> gcn_hazard_rules() { return rules; }

}  // namespace aco::verify
