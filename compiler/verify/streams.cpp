#include "compiler/verify/streams.h"

#include "compiler/ir/counters.h"

namespace aco::verify {
namespace {

/// In `Debt::detail`: a generic access has followed, so that only a wait for 0 proves anything.
constexpr uint16_t out_of_order = 0x80;

Streams vmem_streams(const Site& site) {
  // Of the cache controls, only gfx12's invalidation is known to be counted.
  if (!site.instruction.has(Trait::Load) && !site.writes_memory())
    return site.is(Opcode::global_inv) ? Stream::Vmem : Streams();
  const Streams lds = site.is_generic_access ? Stream::Lds : Streams();
  switch (memory_counter(site.instruction, site.target)) {
  case Counter::Vs: return lds | Stream::VmemStore;
  case Counter::Sample: return Stream::Sample;
  case Counter::Bvh: return Stream::Bvh;
  default: return lds | Stream::Vmem;
  }
}

Stream export_stream(uint8_t target) {
  if (target >= export_target::param0) return Stream::ParameterExport;
  if (target >= export_target::dual_source0) return Stream::DualSourceExport;
  if (target == export_target::primitive) return Stream::PrimitiveExport;
  return target >= export_target::pos0 ? Stream::PositionExport : Stream::ColorExport;
}

}  // namespace

Streams completions_of(const Site& site) {
  if (site.is_vmem()) return vmem_streams(site);
  if (site.is_smem()) return Stream::Smem;
  if (site.is_ds()) return site.has(MemoryFlag::Gds) ? Stream::Gds : Stream::Lds;
  if (site.format() == Format::LdsDir) return Stream::LdsDirect;
  const bool is_message = site.is(Opcode::s_sendmsg) || site.is(Opcode::s_sendmsghalt) ||
                          site.is(Opcode::s_sendmsg_rtn_b32) || site.is(Opcode::s_sendmsg_rtn_b64);
  return is_message ? Stream::Message : Streams();
}

Streams late_reads_of(const Site& site) {
  if (site.is_export()) return export_stream(site.instruction.exported().target);
  if (site.is_ds() && site.has(MemoryFlag::Gds)) return Stream::GdsSources;
  if (site.is_vmem() && site.writes_memory() && site.target.has(Feature::StoreDataReadLate)) return Stream::StoreData;
  return {};
}

Counter counter_of(Stream stream, const Target& target) {
  switch (stream) {
  case Stream::Vmem: return Counter::Vm;
  case Stream::VmemStore: return Counter::Vs;
  case Stream::Sample: return Counter::Sample;
  case Stream::Bvh: return Counter::Bvh;
  case Stream::Lds:
  case Stream::Gds: return Counter::Lgkm;
  case Stream::Message:
  case Stream::Smem: return target.has(Feature::SplitCounters) ? Counter::Km : Counter::Lgkm;
  default: return Counter::Exp;
  }
}

bool is_awaited(const Site& site, const Debt& debt) {
  return site.waits[counter_of(stream_of(debt), site.target)] <= debt.age;
}

bool while_pending(const Site& site, Debt& debt, Ledger& /*ledger*/) {
  if (is_awaited(site, debt)) return false;
  if (site.is_valu) return true;
  const Stream stream = stream_of(debt);
  const Counter counter = counter_of(stream, site.target);
  if (site.is_generic_access && site.target.has(Feature::FlatBreaksCounterOrder) && counter != Counter::Exp) {
    debt.detail |= out_of_order;
    debt.age = 0;
  }
  const bool is_ordered = stream != Stream::Smem && !(debt.detail & out_of_order);
  const bool is_followed = (completions_of(site) | late_reads_of(site)).has(stream);
  // The field's maximum means "do not wait", so no number of followers makes the wait unnecessary.
  if (is_ordered && is_followed && debt.age + 1U < counter_limit(counter, site.target.level())) ++debt.age;
  return true;
}

}  // namespace aco::verify
