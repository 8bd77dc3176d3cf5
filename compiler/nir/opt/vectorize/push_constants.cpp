// Push constants are always there, so a few that several blocks read can all be loaded at the start. They are then
// joined like any neighbours, and `nir-sink` takes the result down to where its readers part.
#include <bit>

#include "compiler/nir/opt/vectorize/steps.h"
#include "compiler/support/arithmetic.h"

namespace aco::nir {
namespace {

/// The most SGPRs that may be held for this.
constexpr int max_dwords = 16;
constexpr size_t area_dwords = 64;

/// The dwords that a load of push constants reads. None if it must stay where it is.
uint64_t dwords_read(const Instruction& load) {
  if (!load.is(Op::load_push_constant) || load.bits < 8 || !has_safe_offset(load)) return 0;
  const uint64_t begin = constant_of(load.sources[0]).value_or(0) + load.get(Index::base);
  if (begin + load.bytes() > 4 * area_dwords) return 0;
  return low_bits(divide_rounding_up(begin + load.bytes(), 4)) & ~low_bits(begin / 4);
}

}  // namespace

void gather_push_constants(Transform& transform) {
  Shader& shader = transform.shader;
  uint64_t read = 0;
  bool has_passed_marker = false;
  const Instruction* in_other_block = nullptr;
  for (const Instruction* instruction : shader.body) {
    has_passed_marker |= read != 0 && instruction->is_marker();
    const uint64_t dwords = dwords_read(*instruction);
    if (dwords != 0 && has_passed_marker) in_other_block = instruction;
    read |= dwords;
  }
  if (!in_other_block || std::popcount(read) > max_dwords ||
      !transform.may_apply("vectorize/push-constants", *in_other_block))
    return;

  Rewriter rewriter(shader);
  for (Instruction* load : shader.body) {
    if (dwords_read(*load) == 0) continue;
    rewriter.visit(*load);
    load->sources[0] = rewriter.constant(constant_of(load->sources[0]).value_or(0));
    rewriter.append(*load);
  }
  for (Instruction* instruction : shader.body)
    if (dwords_read(*instruction) == 0) rewriter.append(*instruction);
  rewriter.commit();
}

}  // namespace aco::nir
