// nir-no-wrap: marks the additions that make up an offset as `nuw`, where the bounds of their sources prove it.
//
// The hardware adds an instruction's offsets without wrapping at 32 bits, so only such an addition can be folded into
// the access. A sweep from the end finds the additions that accesses read, directly or through other additions.
#include "compiler/nir/setup/no_wrap.h"

#include <optional>

#include "compiler/nir/ranges.h"

namespace aco::nir {
namespace {

/// The table gives only the offsets and indices of an access exactly one dword.
bool is_offset(const Instruction& access, size_t source) {
  const Slot slot = access.info().source(source);
  return slot.bits == 32 && slot.components == 1;
}

void mark_additions(const Program& program, const Shader& shader, PassContext& context) {
  IdTable<ValueId, bool> feeds_offset(context.scratch, shader.id_count());
  std::optional<Ranges> ranges;
  for (size_t position = shader.body.size(); position-- > 0;) {
    Instruction& instruction = *shader.body[position];
    const std::span<const Source> sources = instruction.sources;
    if (instruction.family() == Family::Memory)
      for (size_t i = 0; i < sources.size(); ++i)
        feeds_offset[sources[i]->id] |= is_offset(instruction, i);
    if (!feeds_offset[instruction.id] || instruction.components != 1) continue;
    if (!instruction.is(Op::iadd) && !instruction.is(Op::mov)) continue;
    for (const Source source : sources)
      feeds_offset[source->id] = true;
    if (instruction.is(Op::mov) || instruction.has(Mark::NoUnsignedWrap)) continue;

    if (!ranges) ranges.emplace(program, shader, context.scratch);
    const uint64_t sum = uint64_t{ranges->upper_bound(sources[0])} + ranges->upper_bound(sources[1]);
    if (sum > UINT32_MAX || !context.allow_rewrite("no-wrap", instruction.location())) continue;
    instruction.marks.set(Mark::NoUnsignedWrap);
    context.remark(instruction.location(), "the sum is at most {}, so it does not wrap", sum);
  }
}

}  // namespace

void mark_no_wrap(Program& program, PassContext& context) {
  for (const Shader& shader : shaders_of(program))
    mark_additions(program, shader, context);
}

}  // namespace aco::nir
