#include "compiler/hw/waitcnt/issue.h"

#include "compiler/ir/counters.h"

namespace aco::waitcnt {
namespace {

constexpr Flags<Storage> scratch_storage = {Storage::Scratch, Storage::VgprSpill};

bool is_point_sample_candidate(Opcode opcode) {
  return opcode == Opcode::image_sample || opcode == Opcode::image_sample_l || opcode == Opcode::image_sample_lz;
}

bool is_gds(const Instruction& instruction) { return instruction.memory().has(MemoryFlag::Gds); }

/// A VMEM load with no result goes to LDS.
bool fills_lds(const Instruction& instruction) {
  return instruction.is_vmem() && instruction.has(Trait::Load) &&
         (instruction.definitions().empty() || instruction.memory().has(MemoryFlag::Lds));
}

Flags<Effect> memory_effects(const Instruction& instruction, MemorySync sync) {
  const bool is_atomic = instruction.has(Trait::Atomic);
  const bool is_scratch = instruction.format() == Format::Scratch || sync.storage.has_any(scratch_storage);
  const bool is_private = is_scratch || sync.semantics.has(Semantic::Private);
  Flags<Effect> effects;
  if (is_atomic || instruction.has(Trait::Store)) {
    effects |= is_private ? Effect::WritesPrivateMemory : Effect::WritesMemory;
    // A flat address may lie in scratch, unless the instruction says otherwise.
    effects.set(Effect::MayWriteScratch, is_scratch || (instruction.format() == Format::Flat && sync.storage.empty()));
  }
  if ((is_atomic || instruction.has(Trait::Load)) && !is_private && !sync.semantics.has(Semantic::Reorder))
    effects.set(Effect::ReadsMemory, !sync.storage.empty());
  return effects;
}

Stream export_stream(unsigned target) {
  if (target >= export_target::param0) return Stream::ParameterExport;
  if (target >= export_target::dual_source0) return Stream::DualSourceExport;
  if (target == export_target::primitive) return Stream::PrimitiveExport;
  return target >= export_target::pos0 ? Stream::PositionExport : Stream::ColourExport;
}

class Issuer {
public:
  Issuer(const Instruction& instruction, const Target& target, Scoreboard& scoreboard)
      : instruction_(instruction), target_(target), scoreboard_(scoreboard) {}

  void run() {
    switch (instruction_.format()) {
    case Format::Smem: return access({scalar_counter(), Stream::Smem});
    case Format::Ds: return issue_ds();
    case Format::LdsDir: return access({Counter::Exp, Stream::LdsDirect});
    case Format::Export: return read_sources_late(export_stream(instruction_.exported().target));
    case Format::Sop1:
    case Format::Sopp: return issue_message();
    default:
      if (instruction_.is_vmem()) issue_vmem();
    }
  }

private:
  Counter scalar_counter() const { return target_.has(Feature::SplitCounters) ? Counter::Km : Counter::Lgkm; }

  /// Enters the instruction's result and its access to memory.
  void access(Operation operation) {
    scoreboard_.advance(operation.counter, operation.stream);
    const MemorySync sync = instruction_.is_memory() ? instruction_.memory().sync : instruction_.sync();
    operation.effects |= memory_effects(instruction_, sync);
    if (!operation.effects.empty()) operation.storage |= sync.storage;
    bool has_result = false;
    for (const Definition& result : instruction_.definitions()) {
      if (result.reg() == reg::null) continue;
      operation.write_order = write_order_of(instruction_, target_);
      scoreboard_.add(operation.on(result.range(), Effect::WritesRegisters));
      has_result = true;
    }
    if (!has_result && !operation.effects.empty()) scoreboard_.add(operation);
  }

  /// Exports and GDS fetch their VGPRs and exec some time after they issue.
  void read_sources_late(Stream stream) {
    const Operation operation{Counter::Exp, stream};
    scoreboard_.advance(Counter::Exp, stream);
    for (const Operand& source : instruction_.operands())
      if (source.is_vgpr()) scoreboard_.add(operation.on(source.range(), Effect::ReadsRegisters));
    scoreboard_.add(operation.on({reg::exec, 8}, Effect::ReadsRegisters));
  }

  void issue_ds() {
    if (instruction_.is(Opcode::ds_nop)) return;
    access({Counter::Lgkm, is_gds(instruction_) ? Stream::Gds : Stream::Lds});
    if (is_gds(instruction_)) read_sources_late(Stream::Gds);
  }

  void issue_message() {
    switch (instruction_.opcode()) {
    case Opcode::s_sendmsg:
    case Opcode::s_sendmsg_rtn_b32:
    case Opcode::s_sendmsg_rtn_b64: return access({scalar_counter(), Stream::Message});
    // These answer through the same counter, in no known order.
    case Opcode::s_barrier_signal_isfirst:
    case Opcode::s_get_barrier_state: return access({scalar_counter(), Stream::Smem});
    default: return;
    }
  }

  void issue_vmem() {
    if (instruction_.is(Opcode::global_inv)) return scoreboard_.advance(Counter::Vm, Stream::Vmem);
    if (instruction_.is(Opcode::global_wb) || instruction_.is(Opcode::global_wbinv))
      return access({Counter::Vs, Stream::Vmem, Effect::WritesMemory, Flags<Storage>::from_bits(0xff)});
    const bool writes_memory = instruction_.has(Trait::Store) || instruction_.has(Trait::Atomic);
    // Older cache controls may not be counted, so nothing may rely on them.
    if (!writes_memory && !instruction_.has(Trait::Load) && instruction_.definitions().empty()) return;

    Operation operation{memory_counter(instruction_, target_), Stream::Vmem};
    if (fills_lds(instruction_)) {
      operation.effects = {Effect::FillsLds, Effect::WritesMemory};
      operation.storage = Storage::Shared;
    }
    if (instruction_.format() == Format::Flat) {
      operation.effects.set(Effect::BreaksOrder, target_.has(Feature::FlatBreaksCounterOrder));
      access({Counter::Lgkm, Stream::FlatLds, operation.effects});
    }
    access(operation);
    if (writes_memory && target_.has(Feature::StoreDataReadLate)) read_data_late();
  }

  void read_data_late() {
    scoreboard_.advance(Counter::Exp, Stream::Vmem);
    const size_t data = is_buffer(instruction_.format()) ? 3 : 2;
    if (data >= instruction_.operands().size() || !instruction_.operand(data).is_vgpr()) return;
    const Operation operation{Counter::Exp, Stream::Vmem};
    scoreboard_.add(operation.on(instruction_.operand(data).range(), Effect::ReadsRegisters));
  }

  const Instruction& instruction_;
  const Target& target_;
  Scoreboard& scoreboard_;
};

}  // namespace

WriteOrder write_order_of(const Instruction& instruction, const Target& target) {
  if (instruction.format() == Format::Ds) return is_gds(instruction) ? WriteOrder::Gds : WriteOrder::Lds;
  if (!instruction.is_vmem() || instruction.format() == Format::Flat || !target.has(Feature::OrderedVmemWrites))
    return WriteOrder::None;
  if (instruction.has(Trait::Bvh)) return WriteOrder::Bvh;
  // These may take the sampler's path or bypass it.
  if (instruction.is(Opcode::image_msaa_load) ||
      (target.has(Feature::PointSampleBug) && is_point_sample_candidate(instruction.opcode())))
    return WriteOrder::None;
  return instruction.has(Trait::Sample) ? WriteOrder::Sampled : WriteOrder::Unsampled;
}

void issue(const Instruction& instruction, const Target& target, Scoreboard& scoreboard) {
  Issuer(instruction, target, scoreboard).run();
}

}  // namespace aco::waitcnt
