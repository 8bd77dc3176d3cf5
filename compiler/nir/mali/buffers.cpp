// mali-buffers: Mali has no instructions for storage buffers, so each access becomes one of global memory, at the
// buffer's address plus the offset. Nothing checks it against the buffer's size.
#include <algorithm>

#include "compiler/nir/builder.h"
#include "compiler/nir/mali/mali.h"

namespace aco::nir::mali {
namespace {

struct Replacement {
  Op in_buffer;
  Op at_address;
  /// Of the descriptor among the sources. The offset follows it.
  size_t position;
};

constexpr Replacement replacements[] = {
    {Op::load_ssbo, Op::load_global, 0},
    {Op::store_ssbo, Op::store_global, 1},
    {Op::ssbo_atomic, Op::global_atomic, 0},
    {Op::ssbo_atomic_swap, Op::global_atomic_cas, 0},
};

Instruction& emit_at_address(Builder& builder, const Instruction& access, const Replacement& replacement) {
  std::vector<Source> sources(access.sources.begin(), access.sources.end());
  const auto descriptor = sources.begin() + static_cast<ptrdiff_t>(replacement.position);
  Instruction& start = builder.emit(Op::load_ssbo_address, {*descriptor}, 64, 1);
  *descriptor = builder.alu(Op::iadd, {start, builder.alu(Op::u2u64, {descriptor[1]})});
  sources.erase(descriptor + 1);

  Instruction& global = builder.emit(replacement.at_address, sources, access.bits, access.components);
  for (const Index index : global.info().indices())
    global.set(index, access.get(index));
  if (global.has(Index::access))
    global.set(Index::access, access.get<AccessFlags>(Index::access).without(Access::NonUniform));
  return global;
}

}  // namespace

void lower_buffers(Transform& transform) {
  Rewriter rewriter(transform.shader);
  for (Instruction* instruction : transform.shader.body) {
    rewriter.visit(*instruction);
    const Replacement* replacement = std::ranges::find(replacements, instruction->op, &Replacement::in_buffer);
    if (replacement != std::end(replacements)) {
      transform.apply("mali/buffer", *instruction);
      rewriter.replace(*instruction, emit_at_address(rewriter, *instruction, *replacement));
      continue;
    }
    // What ordered accesses to buffers must now order those to global memory.
    if (const auto modes = instruction->get<Modes>(Index::mem_modes);
        instruction->is(Op::barrier) && modes.has(Mode::Ssbo) && !modes.has(Mode::Global)) {
      transform.apply("mali/barrier", *instruction);
      instruction->set(Index::mem_modes, modes | Mode::Global);
    }
    rewriter.append(*instruction);
  }
  rewriter.commit();
}

}  // namespace aco::nir::mali
