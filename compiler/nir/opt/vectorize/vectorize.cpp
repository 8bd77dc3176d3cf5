// nir-vectorize: joins the loads and the stores of a block that are neighbours in memory.
//
// Two accesses are neighbours if their offsets differ by a constant. As Vulkan does without robust buffer access, it
// takes every access to be within bounds, so no joined access wraps around the end of the offsets. It is best after
// `nir-cse`, since it knows descriptors and terms by their identity, and leaves moves for `nir-copy-prop`.
#include "compiler/nir/opt/optimizations.h"
#include "compiler/nir/opt/vectorize/steps.h"

namespace aco::nir {
namespace {

/// In LDS, the offset is the address, so its terms tell its alignment. That decides how wide an instruction can be.
void infer_alignment(Transform& transform, Instruction& access) {
  constexpr uint64_t widest = 16;
  const OffsetSum sum(access);
  const Alignment known = Alignment{1U << std::countr_zero(sum.stride() | widest)} + sum.constant;
  if (known.multiple > Alignment::of(access).multiple && transform.may_apply("vectorize/alignment", access))
    known.give_to(access);
}

}  // namespace

void vectorize_accesses(Transform& transform) {
  if (transform.shader.stage == SoftwareStage::Vertex) join_attributes(transform);
  gather_push_constants(transform);
  size_t loads = 0;
  size_t stores = 0;
  for (Instruction* instruction : transform.shader.body) {
    const AccessKind* kind = access_kind_of(*instruction);
    if (!kind) continue;
    ++(instruction->has_result() ? loads : stores);
    if (kind->space == AddressSpace::Shared) infer_alignment(transform, *instruction);
  }
  if (loads + stores > 1) share_offsets(transform);
  if (loads > 1) join_accesses(transform, Motion::LoadsUp);
  if (stores > 1) join_accesses(transform, Motion::StoresDown);
}

}  // namespace aco::nir
