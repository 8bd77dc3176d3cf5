// The waits that protect registers: results that arrive late, and sources that are read late.

#include "compiler/ir/opcode_set.h"
#include "compiler/verify/streams.h"

namespace aco::verify {
namespace {

// ---- Lanes ----

/// Whether the instruction computes a mask of the lanes that are not active, as an `else` or a `break` does.
bool complements_exec(const Site& site) {
  static constexpr OpcodeSet of_second_source{Opcode::s_andn2_b32, Opcode::s_andn2_b64};
  static constexpr OpcodeSet of_any_source{Opcode::s_xor_b32,
                                           Opcode::s_xor_b64,
                                           Opcode::s_not_b32,
                                           Opcode::s_not_b64,
                                           Opcode::s_andn2_saveexec_b32,
                                           Opcode::s_andn2_saveexec_b64,
                                           Opcode::s_andn2_wrexec_b32,
                                           Opcode::s_andn2_wrexec_b64};
  const Opcode opcode = site.instruction.opcode();
  if (of_second_source.contains(opcode)) return overlap(site.operand(1), registers::exec);
  return of_any_source.contains(opcode) && overlap(site.reads, registers::exec);
}

/// Mesa lets one side of a divergent branch use a VGPR that is pending in the lanes of the other. Which lanes are
/// active is not known here, so from such a point on the debt is in dispute.
void follow_lanes(const Site& site, Debt& debt) {
  if (site.is_salu() && debt.is_in(registers::vgprs) && complements_exec(site)) debt.is_disputed = true;
}

bool while_register_pending(const Site& site, Debt& debt, Ledger& ledger) {
  follow_lanes(site, debt);
  return while_pending(site, debt, ledger);
}

// ---- Results ----

/// Loads of one class write their registers in the order of issue.
enum class WriteOrder : uint8_t { None, Lds, Gds, Sampled, Bvh, Unsampled };

WriteOrder write_order_of(const Site& site) {
  if (site.is_ds()) return site.has(MemoryFlag::Gds) ? WriteOrder::Gds : WriteOrder::Lds;
  if (!site.is_vmem() || site.is_generic_access || !site.target.has(Feature::OrderedVmemWrites))
    return WriteOrder::None;
  if (site.instruction.has(Trait::Bvh)) return WriteOrder::Bvh;
  return site.instruction.has(Trait::Sample) ? WriteOrder::Sampled : WriteOrder::Unsampled;
}

void open_results(const Site& site, Ledger& ledger) {
  for_each_stream(completions_of(site), [&](Stream stream) {
    ledger.open(site.writes, pending_in(stream, static_cast<uint8_t>(write_order_of(site))));
  });
}

bool writes_in_order(const Site& site, const Debt& debt) {
  const auto order = static_cast<WriteOrder>(more_detail_of(debt));
  return order != WriteOrder::None && order == write_order_of(site);
}

bool needs_result(const Site& site, const Debt& debt) {
  return (debt.is_in(site.reads) || (debt.is_in(site.writes) && !writes_in_order(site, debt))) &&
         !is_awaited(site, debt);
}

constexpr OpcodeSet point_samples{Opcode::image_sample, Opcode::image_sample_l, Opcode::image_sample_lz};

/// `Debt::phase` of a sample that may turn out to be a point sample.
constexpr uint8_t may_be_point_sample = 1;

void open_samples(const Site& site, Ledger& ledger) {
  if (write_order_of(site) != WriteOrder::Sampled) return;
  Debt debt = pending_in(Stream::Vmem);
  if (point_samples.contains(site.instruction.opcode())) debt.phase = may_be_point_sample;
  ledger.open(site.writes, debt);
}

bool may_overtake_sample(const Site& site, const Debt& debt) {
  return debt.is_in(site.writes) && site.is_vmem() &&
         (debt.phase == may_be_point_sample || point_samples.contains(site.instruction.opcode()));
}

// ---- Flat accesses that may reach LDS, before gfx10 ----

// A debt with no register stands for the flat access, and gives one to each result that is issued behind it.

void open_flat(const Site& site, Ledger& ledger) {
  if (!site.is_generic_access) return;
  for_each_stream(completions_of(site), [&](Stream stream) {
    ledger.open(pending_in(stream));
    ledger.open(site.writes, pending_in(stream));
  });
}

bool until_flat_drains(const Site& site, Debt& debt, Ledger& ledger) {
  const Counter counter = counter_of(stream_of(debt), site.target);
  if (site.drains(counter)) return false;
  if (debt.reg == Debt::no_register)
    for_each_stream(completions_of(site), [&](Stream stream) {
      if (counter_of(stream, site.target) == counter)
        ledger.open(site.writes, pending_in(stream, static_cast<uint8_t>(write_order_of(site))));
    });
  follow_lanes(site, debt);
  return true;
}

// ---- Late reads ----

void open_late_reads(const Site& site, Ledger& ledger) {
  for_each_stream(late_reads_of(site), [&](Stream stream) {
    const bool is_store = stream == Stream::StoreData;
    ledger.open(is_store ? site.stored_data() : (site.reads & registers::vgprs) | site.lane_mask(reg::exec),
                pending_in(stream));
  });
}

// ---- vccz ----

bool branches_on_vccz(const Site& site, const Debt& /*debt*/) {
  return site.is(Opcode::s_cbranch_vccz) || site.is(Opcode::s_cbranch_vccnz);
}

bool refreshes_vccz(const Site& site) {
  return (site.is_salu() || site.is_valu) && (site.writes & registers::vcc) == registers::vcc;
}

/// `Debt::phase` once the scalar load has returned.
constexpr uint8_t has_returned = 1;

// clang-format off
constexpr PathRule rules[] = {
    {.text = "a result may be read or overwritten only once it has arrived",
     .first = open_results,
     .second = needs_result,
     .between = while_register_pending},
    {.text = "a point sample writes its result in order with neither class of load",
     .applies = with<Feature::PointSampleBug>,
     .mesa_obeys = false,
     .first = open_samples,
     .second = may_overtake_sample,
     .between = while_pending,
     .may_outlast_part = always},
    {.text = "while a flat access that may reach LDS is pending, only a count of 0 proves that a result has arrived",
     .applies = with<Feature::FlatBreaksCounterOrder>,
     .first = open_flat,
     .second = needs_result,
     .between = until_flat_drains,
     .may_outlast_part = always},
    {.text = "exports, GDS and gfx6's stores read their registers late, so expcnt must cover them before a write",
     .first = open_late_reads,
     .second = [](const Site& site, const Debt& debt) { return debt.is_in(site.writes) && !is_awaited(site, debt); },
     .between = while_register_pending},
    {.text = "SMEM corrupts vccz, so a branch on it needs lgkmcnt(0) and then a write to vcc",
     .applies = with<Feature::SmemCorruptsVccz>,
     .mesa_obeys = false,
     .first = [](const Site& site, Ledger& ledger) { if (site.is_smem()) ledger.open(); },
     .second = branches_on_vccz,
     .between = [](const Site& site, Debt& debt, Ledger&) {
       if (site.drains(Counter::Lgkm)) debt.phase = has_returned;
       return debt.phase != has_returned || !refreshes_vccz(site);
     },
     .may_outlast_part = always},
    {.text = "vccz is stale until an ALU writes all of vcc",
     .applies = with<Feature::StaleVccz>,
     .mesa_obeys = false,
     .first = [](const Site& site, Ledger& ledger) {
       if (overlap(site.writes, registers::vcc) && !site.instruction.is_pseudo() &&
              !refreshes_vccz(site)) ledger.open();
     },
     .second = branches_on_vccz,
     .between = [](const Site& site, Debt&, Ledger&) { return !refreshes_vccz(site); },
     .may_outlast_part = always},
};
// clang-format on

}  // namespace

std::span<const PathRule> register_wait_rules() { return rules; }

}  // namespace aco::verify
