// The hazards that came with gfx10. Most need a particular instruction as their cure.

#include "compiler/codec/size.h"
#include "compiler/ir/opcode_set.h"
#include "compiler/verify/streams.h"

namespace aco::verify {
namespace {

using enum Level;
using enum Opcode;

constexpr LevelRange gfx10{Gfx10, Gfx10};

// ---- Scalar registers that are overwritten before they have been read ----

template <const Registers& Among>
void open_memory_sources(const Site& site, Ledger& ledger) {
  if (!site.is_vmem() && !site.is_ds()) return;
  const Registers sources = (site.reads | site.lane_mask(reg::exec)) & Among;
  for_each_stream(completions_of(site), [&](Stream stream) { ledger.open(sources, pending_in(stream)); });
}

/// Not the write to exec that an `s_*_saveexec` makes besides.
bool is_scalar_destination(const Site& site, const Debt& debt) {
  if ((!site.is_salu() && !site.is_smem()) || !debt.is_in(site.writes)) return false;
  return site.instruction.definition(0).range().overlaps({PhysReg(debt.reg), 4});
}

bool until_memory_has_read(const Site& site, Debt& debt, Ledger& /*ledger*/) {
  return !site.is_valu && !site.awaits(depctr::vm_vsrc) && !site.drains(counter_of(stream_of(debt), site.target));
}

bool until_smem_has_read(const Site& site, Debt& /*debt*/, Ledger& /*ledger*/) {
  return !(site.is_salu() && !site.instruction.definitions().empty()) && !site.drains(Counter::Lgkm);
}

/// Mesa counts only exec as a listed operand.
void open_exec_read(const Site& site, Ledger& ledger) {
  if (site.is_valu || site.instruction.is_pseudo() || !site.instruction.depends_on_exec()) return;
  ledger.open({.is_disputed = !site.instruction.reads({reg::exec, 8}) || site.instruction.is_branch()});
}

bool until_exec_was_read(const Site& site, Debt& /*debt*/, Ledger& /*ledger*/) {
  return !site.awaits(depctr::sa_sdst) && !(site.is_valu && overlap(site.writes, registers::scalars));
}

bool valu_writes_exec(const Site& site) { return site.is_valu && overlap(site.writes, registers::exec); }

// ---- LDS and VMEM across a branch ----

/// `Debt::detail`
enum AccessKind : uint8_t { NoAccess, DsAccess, VmemAccess };
/// `Debt::phase`
constexpr uint8_t after_branch = 1;

AccessKind access_kind_of(const Site& site) {
  if (site.is_ds()) return DsAccess;
  return site.is_vmem() && site.format() != Format::Flat ? VmemAccess : NoAccess;
}

bool switches_access_kind(const Site& site, const Debt& debt) {
  const AccessKind kind = access_kind_of(site);
  return debt.phase == after_branch && kind != NoAccess && kind != debt.detail;
}

/// Only the last access before the branch and the first after it count.
bool until_stores_drain(const Site& site, Debt& debt, Ledger& /*ledger*/) {
  if (site.instruction.is_branch()) debt.phase = after_branch;
  return access_kind_of(site) == NoAccess && !site.drains(Counter::Vs);
}

// ---- Others ----

unsigned nsa_length(const Site& site) {
  const bool is_nsa = site.format() == Format::Mimg && nsa_dwords(site.instruction, site.target) != 0;
  return is_nsa ? encoded_dwords(site.instruction, site.target) : 0;
}

constexpr OpcodeSet float_atomics{buffer_atomic_fcmpswap,    buffer_atomic_fmin,    buffer_atomic_fmax,
                                  buffer_atomic_fcmpswap_x2, buffer_atomic_fmin_x2, buffer_atomic_fmax_x2,
                                  flat_atomic_fcmpswap,      flat_atomic_fmin,      flat_atomic_fmax,
                                  flat_atomic_fcmpswap_x2,   flat_atomic_fmin_x2,   flat_atomic_fmax_x2,
                                  global_atomic_fcmpswap,    global_atomic_fmin,    global_atomic_fmax,
                                  global_atomic_fcmpswap_x2, global_atomic_fmin_x2, global_atomic_fmax_x2,
                                  image_atomic_fcmpswap,     image_atomic_fmin,     image_atomic_fmax};

bool until_atomic_has_mode(const Site& site, Debt& debt, Ledger& /*ledger*/) {
  return !site.is_valu && !WaitCounts::is_wait(site.instruction.opcode()) && falls_short(debt, site.wait_states, 3);
}

constexpr OpcodeSet permlanes{v_permlane16_b32, v_permlanex16_b32, v_permlane64_b32, v_permlane16_var_b32,
                              v_permlanex16_var_b32};

bool until_real_valu(const Site& site, Debt& debt, Ledger& /*ledger*/) {
  if (site.is(v_nop) && site.target.level() >= Gfx11) debt.is_disputed = true;
  return !site.is_valu || site.is(v_nop);
}

// clang-format off
constexpr PathRule rules[] = {
    {.text = "a scalar register that VMEM or DS reads is overwritten only after a VALU instruction or vm_vsrc(0)",
     .levels = gfx10,
     .first = open_memory_sources<registers::scalars>,
     .second = is_scalar_destination,
     .between = until_memory_has_read},
    {.text = "after VMEM or DS, even an implicit write to exec needs a VALU instruction or vm_vsrc(0)",
     .levels = gfx10,
     .llvm_obeys = nowhere,
     .first = open_memory_sources<registers::exec>,
     .second = [](const Site& site, const Debt& debt) { return site.is_salu() && debt.is_in(site.writes); },
     .between = until_memory_has_read},
    {.text = "the VALU overwrites an SGPR that SMEM reads only after a SALU result or lgkmcnt(0)",
     .levels = gfx10,
     .first = [](const Site& site, Ledger& ledger) { if (site.is_smem()) ledger.open(site.reads); },
     .second = [](const Site& site, const Debt& debt) { return site.is_valu && debt.is_in(site.writes); },
     .between = until_smem_has_read},
    {.text = "once another unit has read exec, the VALU writes it only after sa_sdst(0) or a VALU write to an SGPR",
     .levels = gfx10,
     .first = open_exec_read,
     .second = [](const Site& site, const Debt&) { return valu_writes_exec(site); },
     .between = until_exec_was_read},
    {.text = "DS and VMEM on the two sides of a branch need s_waitcnt_vscnt 0 between them",
     .applies = with<Feature::LdsBranchVmemBug>,
     .first = [](const Site& site, Ledger& ledger) {
       if (const AccessKind kind = access_kind_of(site)) ledger.open({.detail = kind});
     },
     .second = switches_access_kind,
     .between = until_stores_drain},
    {.text = "an NSA image instruction comes only 1 wait state after v_writelane",
     .levels = gfx10,
     .first = [](const Site& site, Ledger& ledger) {
       if (site.is(v_writelane_b32) || site.is(v_writelane_b32_e64)) ledger.open();
     },
     .second = [](const Site& site, const Debt&) { return nsa_length(site) != 0; },
     .between = for_states<1>},
    {.text = "an NSA image instruction of 4 dwords or more comes only 1 wait state after the SALU wrote exec",
     .levels = {Gfx10, Gfx10_3},
     .mesa_obeys = false,
     .first = [](const Site& site, Ledger& ledger) {
       if (site.is_salu() && overlap(site.writes, registers::exec)) ledger.open();
     },
     .second = [](const Site& site, const Debt&) { return nsa_length(site) >= 4; },
     .between = for_states<1>},
    {.text = "s_denorm_mode follows a float atomic only after 3 wait states, a VALU instruction or a counter wait",
     .levels = {Gfx10, Gfx10_3},
     .mesa_obeys = false,
     .first = [](const Site& site, Ledger& ledger) {
       if (float_atomics.contains(site.instruction.opcode())) ledger.open();
     },
     .second = [](const Site& site, const Debt&) { return site.is(s_denorm_mode); },
     .between = until_atomic_has_mode},
    {.text = "v_permlane follows v_cmpx only after a VALU instruction other than v_nop",
     .levels = {Gfx10, Gfx12},
     .applies = [](const Program& program) { return program.target.level() != Gfx10_3; },
     .first = [](const Site& site, Ledger& ledger) { if (valu_writes_exec(site)) ledger.open(); },
     .second = [](const Site& site, const Debt&) { return permlanes.contains(site.instruction.opcode()); },
     .between = until_real_valu},
};
// clang-format on

}  // namespace

std::span<const PathRule> gfx10_hazard_rules() { return rules; }

}  // namespace aco::verify
