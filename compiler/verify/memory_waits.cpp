// The waits that order memory: barriers, acquire and release, and the instructions that hand results to someone else.

#include <algorithm>

#include "compiler/ir/messages.h"
#include "compiler/ir/opcode_set.h"
#include "compiler/verify/streams.h"

namespace aco::verify {
namespace {

using enum Level;

// ---- Pending accesses ----

// The debt for an access has its storage classes as further detail.

Flags<Storage> storage_of(const Debt& debt) { return Flags<Storage>::from_bits(more_detail_of(debt)); }

void open_access(const Site& site, Ledger& ledger) {
  for_each_stream(completions_of(site),
                  [&](Stream stream) { ledger.open(pending_in(stream, site.instruction.sync().storage.bits())); });
}

/// Whether other invocations can tell when the access happens.
bool is_visible(const Site& site) {
  const MemorySync sync = site.instruction.sync();
  if (!site.instruction.is_memory() || sync.storage.empty() || sync.semantics.has(Semantic::Private)) return false;
  return site.writes_memory() || !sync.semantics.has(Semantic::Reorder);
}

template <bool (*IsFirst)(const Site&)>
void open_if(const Site& site, Ledger& ledger) {
  if (IsFirst(site)) open_access(site, ledger);
}

// ---- The memory model ----

bool is_one_wave(const Program& program) {
  const unsigned size = program.info.workgroup_size();
  return size != 0 && size <= program.target.wave_size();
}

bool is_vmem(Stream stream) { return stream <= Stream::Bvh; }

bool spans_waves(const Program& program, Scope scope) {
  return scope > Scope::Workgroup || (scope == Scope::Workgroup && !is_one_wave(program));
}

/// Whether the others in `scope` could see later accesses overtake a pending one.
bool must_finish(const Program& program, Stream stream, Scope scope) {
  if (stream == Stream::Lds) scope = std::min(scope, Scope::Workgroup);
  // One CU keeps its accesses in order.
  if (is_vmem(stream) && scope == Scope::Workgroup && !program.info.wgp_mode) return false;
  return spans_waves(program, scope);
}

bool orders(const Site& site, Semantic semantic, const Debt& debt) {
  const MemorySync sync = site.instruction.sync();
  return sync.semantics.has(semantic) && sync.storage.has_any(storage_of(debt)) &&
         must_finish(site.program, stream_of(debt), sync.scope);
}

bool releases(const Site& site, const Debt& debt) { return orders(site, Semantic::Release, debt); }

bool is_visible_read(const Site& site) { return is_visible(site) && !site.instruction.definitions().empty(); }

bool is_acquire_barrier(const Site& site, const Debt& debt) {
  return site.is(Opcode::p_barrier) && orders(site, Semantic::Acquire, debt);
}

void open_acquire(const Site& site, Ledger& ledger) {
  const MemorySync sync = site.instruction.sync();
  if (!sync.semantics.has(Semantic::Acquire)) return;
  for_each_stream(completions_of(site), [&](Stream stream) {
    if (must_finish(site.program, stream, sync.scope)) ledger.open(pending_in(stream, sync.storage.bits()));
  });
}

bool accesses_same_storage(const Site& site, const Debt& debt) {
  return is_visible(site) && site.instruction.sync().storage.has_any(storage_of(debt));
}

bool is_visible_vmem(const Site& site) { return site.is_vmem() && is_visible(site); }

bool releases_to_workgroup(const Site& site, const Debt& debt) {
  const MemorySync sync = site.instruction.sync();
  return sync.semantics.has(Semantic::Release) && sync.storage.has_any(storage_of(debt)) &&
         spans_waves(site.program, sync.scope);
}

bool is_shared_access(const Site& site) {
  return site.is_ds() && is_visible(site) && site.instruction.sync().storage.has(Storage::Shared);
}

bool arrives_at_barrier(const Site& site, const Debt& /*debt*/) {
  return site.is(Opcode::s_barrier) || site.is(Opcode::s_barrier_signal) || site.is(Opcode::s_barrier_signal_isfirst);
}

// ---- Handing over ----

bool is_visible_outside_lds(const Site& site) { return is_visible(site) && !completions_of(site).has(Stream::Lds); }

bool is_done_message(const Site& site, const Debt& /*debt*/) {
  if (!site.is(Opcode::s_sendmsg)) return false;
  const unsigned id = site.instruction.salu().immediate & message::narrow_id_mask;
  return id == message::gs_done || id == message::ordered_ps_done;
}

bool stores_to(const Site& site, Flags<Storage> storage) {
  return site.is_vmem() && site.writes_memory() && site.instruction.sync().storage.has_any(storage);
}

bool is_resource_store(const Site& site) {
  return is_visible(site) && stores_to(site, {Storage::Buffer, Storage::Image});
}

bool is_attribute_store(const Instruction& instruction) {
  return instruction.is_vmem() && instruction.has(Trait::Store) && instruction.memory().has(MemoryFlag::Swizzled) &&
         instruction.sync().storage.has(Storage::VmemOutput);
}

/// Mesa leaves this wait out of mesh shaders.
void open_attribute_store(const Site& site, Ledger& ledger) {
  if (!is_attribute_store(site.instruction)) return;
  Debt debt = pending_in(Stream::VmemStore);
  debt.is_disputed = site.program.info.software_stages.has(SoftwareStage::Mesh);
  ledger.open(debt);
}

bool exports_no_parameters(const Program& program) {
  const auto is_parameter = [](const Instruction* instruction) {
    return instruction->format() == Format::Export ? instruction->exported().target >= export_target::param0
                                                   : is_attribute_store(*instruction);
  };
  return std::ranges::none_of(
      program.blocks, [&](const Block& block) { return std::ranges::any_of(block.instructions, is_parameter); });
}

bool ends_export(const Site& site, Stream stream) {
  return site.is_export() && site.instruction.exported().done && late_reads_of(site).has(stream);
}

bool starts_pixel_waves(const Site& site, const Debt& /*debt*/) {
  return ends_export(site, Stream::PositionExport) || ends_export(site, Stream::PrimitiveExport);
}

// ---- Errata ----

bool is_outside_lds(const Site& site) { return site.is_vmem() || site.is_smem(); }

bool stores_at_system_scope(const Site& site, const Debt& debt) {
  return site.is_vmem() && site.instruction.has(Trait::Store) &&
         site.instruction.memory().cache_scope == CacheScope::System && stream_of(debt) != Stream::Lds;
}

bool is_scalar_store(const Site& site) { return site.is_smem() && site.writes_memory(); }

bool loads_into_lds(const Site& site) { return site.is_vmem() && site.has(MemoryFlag::Lds) && !site.writes_memory(); }

bool is_scratch_store(const Site& site) {
  return stores_to(site, {Storage::Scratch, Storage::VgprSpill}) ||
         (site.format() == Format::Scratch && site.writes_memory());
}

constexpr OpcodeSet synchronizing_gds{Opcode::ds_ordered_count,       Opcode::ds_gws_init,   Opcode::ds_gws_sema_v,
                                      Opcode::ds_gws_sema_br,         Opcode::ds_gws_sema_p, Opcode::ds_gws_barrier,
                                      Opcode::ds_gws_sema_release_all};

/// `Debt::phase` directly after the wait.
constexpr uint8_t was_awaited = 1;

bool skips_gds_wait(const Site& site, const Debt& debt) {
  if (debt.phase == was_awaited) return site.is(Opcode::s_endpgm);
  return site.wait_states != 0 && site.instruction.info().cost != CostClass::Wait && !site.is(Opcode::s_nop);
}

bool until_after_gds_wait(const Site& site, Debt& debt, Ledger& /*ledger*/) {
  if (debt.phase == was_awaited) return site.wait_states == 0;
  if (site.drains(Counter::Lgkm)) debt.phase = was_awaited;
  return true;
}

// A part of a shader may end with accesses pending: only registers must be left ready.
// clang-format off
constexpr PathRule rules[] = {
    {.text = "a release comes after the earlier accesses to its storage have finished",
     .first = open_if<is_visible>,
     .second = releases,
     .between = while_pending,
     .may_outlast_part = always},
    {.text = "an acquire barrier comes after the earlier reads of its storage have finished",
     .first = open_if<is_visible_read>,
     .second = is_acquire_barrier,
     .between = while_pending,
     .may_outlast_part = always},
    {.text = "an acquire finishes before later accesses to its storage",
     .first = open_acquire,
     .second = accesses_same_storage,
     .between = while_pending,
     .may_outlast_part = always},
    {.text = "a release to the workgroup needs vm_vsrc(0) after VMEM",
     .levels = {Gfx10, Gfx12},
     .mesa_obeys = false,
     .first = open_if<is_visible_vmem>,
     .second = releases_to_workgroup,
     .between = [](const Site& site, Debt& debt, Ledger& ledger) {
       return !site.awaits(depctr::vm_vsrc) && while_pending(site, debt, ledger);
     },
     .may_outlast_part = always},
    {.text = "a barrier does not wait for accesses to shared memory",
     .applies = [](const Program& program) { return !is_one_wave(program); },
     .first = open_if<is_shared_access>,
     .second = arrives_at_barrier,
     .between = while_pending,
     .may_outlast_part = always},
    {.text = "memory accesses finish before the message that ends a geometry shader or an ordered section",
     .applies = with<Feature::DoneMessages>,
     .first = open_if<is_visible_outside_lds>,
     .second = is_done_message,
     .between = while_pending,
     .may_outlast_part = always},
    {.text = "without parameters, pixel waves may start at the last export, so stores finish before it",
     .levels = {Gfx10, Gfx12},
     .applies = exports_no_parameters,
     .first = open_if<is_resource_store>,
     .second = starts_pixel_waves,
     .between = while_pending,
     .may_outlast_part = always},
    {.text = "stores to the attribute ring finish before the last position export",
     .applies = with<Feature::AttributeRingBug>,
     .first = open_attribute_store,
     .second = [](const Site& site, const Debt&) { return ends_export(site, Stream::PositionExport); },
     .between = while_pending,
     .may_outlast_part = always},
    {.text = "all VMEM and SMEM finishes before a store at system scope",
     .applies = with<Feature::CacheScopes>,
     .mesa_obeys = false,
     .first = open_if<is_outside_lds>,
     .second = stores_at_system_scope,
     .between = while_pending,
     .may_outlast_part = always},
    {.text = "a scalar load may overtake a scalar store",
     .applies = with<Feature::SmemStoreLoadBug>,
     .first = open_if<is_scalar_store>,
     .second = [](const Site& site, const Debt&) {
       return site.is_smem() && site.instruction.has(Trait::Load) &&
              !site.instruction.sync().semantics.has(Semantic::Reorder);
     },
     .between = while_pending,
     .may_outlast_part = always},
    {.text = "a load into LDS finishes before the next LDS access",
     .mesa_obeys = false,
     .first = open_if<loads_into_lds>,
     .second = [](const Site& site, const Debt&) { return completions_of(site).has(Stream::Lds); },
     .between = while_pending,
     .may_outlast_part = always},
    {.text = "scratch stores finish before the VGPRs are freed",
     .applies = with<Feature::DeallocVgprs>,
     .first = open_if<is_scratch_store>,
     .second = [](const Site& site, const Debt&) { return frees_vgprs(site.instruction, site.target); },
     .between = while_pending,
     .may_outlast_part = always},
    {.text = "ds_ordered_count and GWS need lgkmcnt(0) at once, and then an s_nop before an s_endpgm",
     .mesa_obeys = false,
     .first = [](const Site& site, Ledger& ledger) {
       if (synchronizing_gds.contains(site.instruction.opcode())) ledger.open();
     },
     .second = skips_gds_wait,
     .between = until_after_gds_wait,
     .may_outlast_part = always},
};
// clang-format on

}  // namespace

std::span<const PathRule> memory_wait_rules() { return rules; }

}  // namespace aco::verify
