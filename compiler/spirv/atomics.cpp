// Atomic operations and barriers. An atomic's ordering becomes a barrier before it, after it, or both.
#include <algorithm>

#include "compiler/spirv/families.h"
#include "compiler/spirv/images.h"
#include "compiler/spirv/pointers.h"

namespace aco::spirv {
namespace {

using enum spv::Op;
using nir::AtomicOp;
using nir::MemoryScope;
using nir::Mode;
using nir::Ordering;

struct Atomic {
  spv::Op opcode;
  AtomicOp op;
};

constexpr Atomic atomics[] = {
    {OpAtomicExchange, AtomicOp::Exchange}, {OpAtomicCompareExchange, AtomicOp::CompareExchange},
    {OpAtomicIIncrement, AtomicOp::IAdd},   {OpAtomicIDecrement, AtomicOp::IAdd},
    {OpAtomicIAdd, AtomicOp::IAdd},         {OpAtomicISub, AtomicOp::IAdd},
    {OpAtomicSMin, AtomicOp::IMin},         {OpAtomicUMin, AtomicOp::UMin},
    {OpAtomicSMax, AtomicOp::IMax},         {OpAtomicUMax, AtomicOp::UMax},
    {OpAtomicAnd, AtomicOp::IAnd},          {OpAtomicOr, AtomicOp::IOr},
    {OpAtomicXor, AtomicOp::IXor},          {OpAtomicFAddEXT, AtomicOp::FAdd},
    {OpAtomicFMinEXT, AtomicOp::FMin},      {OpAtomicFMaxEXT, AtomicOp::FMax},
};

struct Fence {
  MemoryScope scope;
  nir::Orderings orderings;
  nir::Modes modes;
};

constexpr nir::Orderings releasing = {Ordering::Release, Ordering::MakeAvailable};
constexpr nir::Orderings acquiring = {Ordering::Acquire, Ordering::MakeVisible};

/// From the scope and the semantics that start at `position`.
Fence fence_at(const Frame& frame, const Instruction& instruction, size_t position) {
  using enum spv::MemorySemanticsShift;
  const auto mask = Flags<spv::MemorySemanticsShift, uint32_t>::from_bits(
      static_cast<uint32_t>(frame.translation.constant(instruction[position + 1])));
  Fence fence{scope_of(frame, instruction[position])};
  fence.orderings.set(releasing, mask.has_any({Release, AcquireRelease, SequentiallyConsistent}));
  fence.orderings.set(acquiring, mask.has_any({Acquire, AcquireRelease, SequentiallyConsistent}));
  fence.modes.set({Mode::Ssbo, Mode::Global}, mask.has(UniformMemory));
  fence.modes.set(Mode::Shared, mask.has(WorkgroupMemory));
  fence.modes.set(Mode::Image, mask.has(ImageMemory));
  return fence;
}

void emit_barrier(Frame& frame, Fence fence, MemoryScope execution = MemoryScope::None) {
  if (fence.orderings.empty() || fence.modes.empty() || fence.scope == MemoryScope::Invocation) fence = {};
  // The back end never lets an access to shared memory be in flight when a workgroup meets.
  if (execution == MemoryScope::Workgroup)
    fence = {std::max(fence.scope, execution), releasing | acquiring, fence.modes | Mode::Shared};
  if (fence.modes.empty() && execution == MemoryScope::None) return;
  frame.emit(Op::barrier)
      .set(Index::execution_scope, execution)
      .set(Index::memory_scope, fence.scope)
      .set(Index::mem_semantics, fence.orderings)
      .set(Index::mem_modes, fence.modes);
}

/// What an atomic works on: a texel, or something in memory.
class AtomicTarget {
public:
  AtomicTarget(Frame& frame, uint32_t id) : frame_(frame), value_(frame.get(id)), pointer_(pointer_from(frame, id)) {
    if (value_.origin.space == Space::Opaque && value_.parts.size() != 3)
      refuse("an atomic needs a pointer to a texel, not to an image");
    pointer_.origin.add(nir::Access::Coherent);
  }

  nir::Modes modes() const {
    if (is_texel()) return Mode::Image;
    return pointer_.origin.space == Space::Shared ? Mode::Shared : nir::Modes{Mode::Ssbo, Mode::Global};
  }

  std::span<Node* const> read() const {
    return is_texel() ? frame_.translation.make_parts({&load_texel(frame_, value_)}) : load(frame_, pointer_);
  }
  void write(Node& data) const {
    is_texel() ? store_texel(frame_, value_, data) : store(frame_, pointer_, std::array{&data});
  }

  Node& update(std::span<Node* const> data) const {
    if (is_texel()) return emit_image_atomic(frame_, value_, data);
    std::vector<nir::Source> sources = address_of(frame_, pointer_);
    for (Node* source : data)
      sources.emplace_back(*source);
    const auto emit = [&](Op plain, Op swap) -> Node& {
      return frame_.emit(data.size() == 2 ? swap : plain, sources, data[0]->bits, 1);
    };
    switch (pointer_.origin.space) {
    case Space::Shared:
      return emit(Op::shared_atomic, Op::shared_atomic_swap).set(Index::base, shared_base(frame_, pointer_));
    case Space::Storage:
      return emit(Op::ssbo_atomic, Op::ssbo_atomic_swap).set(Index::access, access_for(value_.origin.access(), false));
    case Space::Global: return emit(Op::global_atomic, Op::global_atomic_cas);
    default: refuse("atomics work only on storage buffers, images and shared memory");
    }
  }

private:
  bool is_texel() const { return value_.origin.space == Space::Opaque; }

  Frame& frame_;
  Value value_;
  Pointer pointer_;
};

std::vector<Node*> data_of(Frame& frame, const Instruction& instruction) {
  const unsigned bits = frame.type_of(instruction).bits();
  switch (instruction.opcode()) {
  case OpAtomicIIncrement: return {&frame.constant(1, bits)};
  case OpAtomicIDecrement: return {&frame.constant(UINT64_MAX, bits)};
  case OpAtomicISub: return {&frame.compute(Op::ineg, {frame.node(instruction[6])})};
  case OpAtomicCompareExchange: return {&frame.node(instruction[8]), &frame.node(instruction[7])};
  default: return {&frame.node(instruction[6])};
  }
}

/// `op` is for all but loads and stores.
void translate_atomic(Frame& frame, const Instruction& instruction, AtomicOp op = {}) {
  const size_t position = instruction.is(OpAtomicStore) ? 1 : 3;
  const AtomicTarget target(frame, instruction[position]);
  const Fence fence = fence_at(frame, instruction, position + 1);
  const nir::Modes modes = fence.modes | target.modes();
  emit_barrier(frame, {fence.scope, fence.orderings & releasing, modes});
  if (instruction.is(OpAtomicStore))
    target.write(frame.node(instruction[4]));
  else if (instruction.is(OpAtomicLoad))
    frame.define(instruction, target.read());
  else
    frame.define(instruction, target.update(data_of(frame, instruction)).set(Index::atomic_op, op));
  emit_barrier(frame, {fence.scope, fence.orderings & acquiring, modes});
}

}  // namespace

MemoryScope scope_of(const Frame& frame, uint32_t id) {
  switch (static_cast<spv::Scope>(frame.translation.constant(id))) {
  case spv::Scope::Invocation: return MemoryScope::Invocation;
  case spv::Scope::Subgroup: return MemoryScope::Subgroup;
  case spv::Scope::Workgroup: return MemoryScope::Workgroup;
  case spv::Scope::QueueFamily: return MemoryScope::QueueFamily;
  default: return MemoryScope::Device;
  }
}

bool translate_atomics(Frame& frame, const Instruction& instruction) {
  switch (instruction.opcode()) {
  case OpControlBarrier: emit_barrier(frame, fence_at(frame, instruction, 2), scope_of(frame, instruction[1])); break;
  case OpMemoryBarrier: emit_barrier(frame, fence_at(frame, instruction, 1)); break;
  case OpAtomicLoad:
  case OpAtomicStore: translate_atomic(frame, instruction); break;
  default: {
    const Atomic* atomic = std::ranges::find(atomics, instruction.opcode(), &Atomic::opcode);
    if (atomic == std::end(atomics)) return false;
    translate_atomic(frame, instruction, atomic->op);
  }
  }
  return true;
}

}  // namespace aco::spirv
