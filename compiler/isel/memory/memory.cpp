// Selects NIR's memory operations. Each kind of memory is only described here, as a `MemoryAccess`; the same code then
// splits, addresses and orders the loads, stores and atomics of all kinds.
#include <algorithm>

#include "compiler/ir/descriptors.h"
#include "compiler/isel/families.h"
#include "compiler/isel/memory/atomics.h"
#include "compiler/isel/memory/counters.h"
#include "compiler/isel/memory/formatted.h"
#include "compiler/isel/memory/policy.h"
#include "compiler/isel/memory/transfer.h"

namespace aco::isel {
namespace {

using enum Opcode;
using nir::Access;
using nir::Index;
using nir::Op;
using nir::Role;

/// By `nir::MemoryScope`. A called shader runs in the invocation of its caller.
constexpr Scope scopes[] = {Scope::Invocation, Scope::Invocation,  Scope::Subgroup, Scope::Invocation,
                            Scope::Workgroup,  Scope::QueueFamily, Scope::Device};

/// The memory that the stage shares with other invocations.
Flags<Storage> storage_of_stage(const Program& program) {
  const HardwareStage stage = program.info.hardware_stage;
  const bool is_task = program.info.software_stages.has(SoftwareStage::Task);
  const bool has_lds =
      stage == HardwareStage::LegacyGeometry
          ? program.target.has(Feature::MergedStages)
          : stage != HardwareStage::Export && stage != HardwareStage::Vertex && stage != HardwareStage::Pixel;
  Flags<Storage> storage{Storage::Buffer, Storage::Image};
  storage.set(Storage::Shared, has_lds);
  storage.set(Storage::TaskPayload, is_task || program.info.software_stages.has(SoftwareStage::Mesh));
  storage.set(Storage::VmemOutput, is_task || (stage != HardwareStage::Compute && stage != HardwareStage::Pixel));
  return storage;
}

void select_barrier(Selector& selector, const nir::Instruction& barrier) {
  const auto scope = [&](Index index) { return scopes[static_cast<unsigned>(barrier.get<nir::MemoryScope>(index))]; };
  const auto orderings = barrier.get<nir::Orderings>(Index::mem_semantics);
  BarrierFields& fields = selector.emit(p_barrier)->barrier();
  fields.exec_scope = scope(Index::execution_scope);
  fields.sync.scope = scope(Index::memory_scope);
  fields.sync.storage = storage_of(barrier.get<nir::Modes>(Index::mem_modes)) & storage_of_stage(selector.program());
  fields.sync.semantics.set(Semantic::Acquire, orderings.has(nir::Ordering::Acquire));
  fields.sync.semantics.set(Semantic::Release, orderings.has(nir::Ordering::Release));
}

class AccessSelection {
public:
  AccessSelection(Selector& selector, const nir::Instruction& instruction)
      : selector_(selector),
        instruction_(instruction),
        // A store has its value first.
        sources_(instruction.sources.subspan(instruction.has_result() ? 0 : 1)),
        value_(instruction.has_result() ? instruction : *instruction.sources[0]) {
    access_.constant = instruction.get<int32_t>(Index::base);
    access_.flags = instruction.get<nir::AccessFlags>(Index::access);
    // Without a promise, a component is aligned to its size.
    const uint32_t multiple = instruction.get(Index::align_mul);
    access_.alignment = {multiple ? 1U << std::countr_zero(multiple) : value_.bits / 8U,
                         multiple ? instruction.get(Index::align_offset) : 0};
  }

  bool run() {
    if (value_.bits < 8 || !has_uniform_descriptor()) return false;
    switch (instruction_.op) {
    case Op::load_ubo: return in_buffer({}).transfer();
    case Op::load_ssbo:
    case Op::store_ssbo: return in_buffer(Storage::Buffer).transfer();
    case Op::ssbo_atomic:
    case Op::ssbo_atomic_swap: return in_buffer(Storage::Buffer).update(sources_.subspan(2));
    case Op::load_buffer_amd:
    case Op::store_buffer_amd: return in_ring().transfer();
    case Op::load_typed_buffer_amd:
      return load_typed(selector_, in_ring().access_, instruction_, nir::formats()[instruction_.get(Index::format)]);
    case Op::load_global_amd:
    case Op::store_global_amd: return behind_pointer().transfer();
    case Op::global_atomic_amd:
    case Op::global_atomic_swap_amd: return behind_pointer().update(sources_.subspan(1, sources_.size() - 2));
    case Op::load_smem_amd: return in_driver_memory(selector_.get(sources_[0])).transfer();
    case Op::load_push_constant:
      return in_driver_memory(selector_.argument(Role::push_constants, instruction_)).transfer();
    case Op::load_constant: return in_constant_data().transfer();
    case Op::load_scratch:
    case Op::store_scratch: return in_scratch().transfer();
    case Op::load_shared:
    case Op::store_shared: return in_lds().transfer();
    case Op::load_shared2_amd:
    case Op::store_shared2_amd: return transfer_pair();
    default: return in_lds().update(sources_.subspan(1));
    }
  }

private:
  // ---- Where it is ----

  /// Without the flag, the shader promises that all lanes have the same one.
  bool has_uniform_descriptor() const {
    if (!access_.flags.has(Access::NonUniform) || sources_[0]->components != 4 || !sources_[0]->is_divergent())
      return true;
    selector_.error(instruction_, "'{}' needs a uniform descriptor: loop over the values of a non-uniform one",
                    instruction_.name());
    return false;
  }

  /// A constant joins the base. The register keeps any other sum: `opt` knows where taking that apart is safe.
  void set_offset(nir::Source offset) {
    if (const std::optional<uint64_t> constant = nir::constant_of(offset))
      access_.constant += static_cast<int64_t>(*constant);
    else
      access_.offset = selector_.get(offset);
  }

  Operand unless_zero(nir::Source source) { return nir::constant_of(source) == 0 ? Operand() : selector_.get(source); }

  AccessSelection& in_buffer(Flags<Storage> storage) {
    access_.base = selector_.whole(sources_[0]);
    access_.storage = storage;
    set_offset(sources_[1]);
    return *this;
  }

  /// The driver's own buffers: vertex attributes, the rings between stages, and transform feedback.
  AccessSelection& in_ring() {
    // With no mode it is a buffer like any other. A store with no class would pin every load of a descriptor.
    const auto modes = instruction_.get<nir::Modes>(Index::mem_modes);
    in_buffer(modes.empty() ? Storage::Buffer : storage_of(modes));
    access_.flags.set(Access::Smem, false);
    access_.scalar_offset = unless_zero(sources_[2]);
    access_.index = unless_zero(sources_[3]);
    if (!access_.is_swizzled()) return *this;
    // From gfx11 on, only an access with an index is swizzled.
    if (selector_.target().level() >= Level::Gfx11 && access_.index.is_undefined())
      access_.index = Operand::constant(0);
    if (!instruction_.has(Index::align_mul))
      access_.alignment = {swizzle_element_bytes(selector_), static_cast<uint32_t>(access_.constant)};
    return *this;
  }

  AccessSelection& behind_pointer() {
    access_.path = pointer_path(selector_);
    access_.base = selector_.get(sources_[0]);
    access_.storage = Storage::Buffer;
    set_offset(sources_.back());
    access_.has_small_offset = access_.offset.is_value() && selector_.upper_bound(sources_.back()) <= INT32_MAX;
    return *this;
  }

  /// Descriptors and push constants, which no shader writes.
  AccessSelection& in_driver_memory(Operand pointer) {
    access_.path = pointer_path(selector_);
    access_.base = widen_pointer(selector_, pointer);
    access_.has_small_offset = true;
    access_.flags.set(Access::Smem);
    set_offset(sources_.back());
    return *this;
  }

  /// Every load has the same descriptor, for all of the shader's data.
  AccessSelection& in_constant_data() {
    const size_t total = selector_.program().constant_data.size();
    const uint32_t start = selector_.shader().constant_data_offset;
    const Operand pointer =
        selector_.emit(p_constaddr, {selector_.temp(rc::s2), selector_.scc()}, {Operand::constant(start)});
    access_.base = selector_.concatenate({pointer, Operand::constant(total - std::min<size_t>(start, total)),
                                          Operand::constant(raw_buffer_format(selector_.target()))});
    access_.flags.set(Access::Smem);
    set_offset(sources_[0]);
    return *this;
  }

  Operand optional_argument(Role role) {
    return selector_.module().find_argument(role) ? selector_.argument(role, instruction_) : Operand();
  }

  AccessSelection& in_scratch() {
    access_.storage = Storage::Scratch;
    set_offset(sources_[0]);
    if (selector_.has(scratch_load_dword)) {
      access_.path = Path::Scratch;
      return *this;
    }
    InstructionList code(selector_.scratch());
    Builder builder(selector_.program(), code);
    builder.set_line(instruction_.line);
    const Definition descriptor = selector_.temp(rc::s4);
    build_scratch_descriptor(builder, descriptor, optional_argument(Role::ring_offsets), {});
    for (Instruction* instruction : code)
      selector_.append(*instruction);
    access_.base = Operand(descriptor);
    access_.flags.set(Access::Swizzled);
    // The prolog of a ray-tracing shader has added the wave's offset to the ring.
    if (!selector_.program().info.software_stages.has(SoftwareStage::RayTracing))
      access_.scalar_offset = selector_.argument(Role::scratch_offset, instruction_);
    return *this;
  }

  AccessSelection& in_lds() {
    access_.path = Path::Lds;
    access_.storage = Storage::Shared;
    set_offset(sources_[0]);
    return *this;
  }

  // ---- What it does ----

  bool may_be_scalar() const {
    const bool is_coherent = access_.flags.has_any({Access::Coherent, Access::Volatile});
    return access_.flags.has(Access::Smem) && !instruction_.is_divergent() && !access_.is_swizzled() &&
           (!is_coherent || selector_.has(Feature::CoherentSmem)) &&
           suits_scalar_unit(selector_, access_, instruction_);
  }

  bool transfer() {
    const bool converts = access_.flags.has(Access::UsesFormat) && access_.path == Path::Buffer;
    if (!instruction_.has_result()) {
      const unsigned mask = instruction_.get(Index::wrmask);
      if (converts) return store_converted(selector_, access_, instruction_.sources[0], mask);
      store_bytes(selector_, access_, instruction_.sources[0], mask);
      return true;
    }
    if (converts) return load_converted(selector_, access_, instruction_);
    if (may_be_scalar()) {
      access_.path = access_.path == Path::Buffer ? Path::ScalarBuffer : Path::ScalarPointer;
      if (access_.offset.is_vgpr()) access_.offset = selector_.in_sgprs(access_.offset);
      if (access_.base.is_vgpr()) access_.base = selector_.in_sgprs(access_.base);
    }
    load_bytes(selector_, access_, instruction_);
    return true;
  }

  bool update(std::span<const nir::Source> data) { return select_atomic(selector_, access_, instruction_, data); }

  /// Two places in LDS, whose offsets count components, or 64 of them at a time.
  bool transfer_pair() {
    // By whether it loads, has 64 bits and has the long stride.
    static constexpr Opcode opcodes[2][2][2] = {
        {{ds_write2_b32, ds_write2st64_b32}, {ds_write2_b64, ds_write2st64_b64}},
        {{ds_read2_b32, ds_read2st64_b32}, {ds_read2_b64, ds_read2st64_b64}}};
    const uint32_t first = instruction_.get(Index::offset0);
    const uint32_t second = instruction_.get(Index::offset1);
    if (value_.bits < 32) return false;
    const bool loads = instruction_.has_result();
    const Opcode opcode = opcodes[loads][value_.bits == 64][instruction_.get(Index::st64) != 0];
    Operand operands[3] = {selector_.vgprs(sources_[0])};
    for (unsigned i = 0; i < 2 && !loads; ++i)
      operands[1 + i] = selector_.vgprs(instruction_.sources[0].component(i));
    const Emitted emitted =
        emit_lds(selector_, opcode, RegClass::vgpr_bytes(instruction_.bytes()), {operands, loads ? 1U : 3U});
    emitted->memory().offset = static_cast<int32_t>(first);
    emitted->memory().offset1 = static_cast<uint8_t>(second);
    apply_policy(*emitted, Storage::Shared, {}, selector_.target());
    if (loads) selector_.define(instruction_, emitted);
    return true;
  }

  Selector& selector_;
  const nir::Instruction& instruction_;
  /// Those that say where it is, and an atomic's data.
  std::span<const nir::Source> sources_;
  /// What is loaded or stored.
  const nir::Instruction& value_;
  MemoryAccess access_;
};

}  // namespace

bool select_memory(Selector& selector, const nir::Instruction& instruction) {
  switch (instruction.op) {
  case Op::barrier: select_barrier(selector, instruction); return true;
  case Op::shared_append_amd:
  case Op::shared_consume_amd: return count_lanes(selector, instruction);
  case Op::gds_atomic_add_amd: return add_in_gds(selector, instruction);
  case Op::ordered_xfb_counter_add_gfx11_amd: return add_to_streamout_registers(selector, instruction);
  case Op::xfb_counter_sub_gfx11_amd: return subtract_from_streamout_registers(selector, instruction);
  case Op::ordered_add_loop_gfx12_amd: return add_in_turn(selector, instruction);
  default: return AccessSelection(selector, instruction).run();
  }
}

}  // namespace aco::isel
