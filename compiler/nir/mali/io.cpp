// mali-io: Mali addresses an attribute or a varying by its row in a table, and writes a whole row at a time. So a
// constant offset goes into the location, each output gets one store, and `base` becomes the row: the rank of the
// location among the inputs, or the outputs, that the shader reaches.
#include <bitset>

#include "compiler/nir/builder.h"
#include "compiler/nir/mali/mali.h"
#include "compiler/nir/mali/outputs.h"
#include "compiler/nir/sources.h"

namespace aco::nir::mali {
namespace {

/// Room for any location with any number of slots after it.
using Locations = std::bitset<512>;

bool is_output(const Instruction& access) { return access.name().ends_with("_output"); }

void fold_offsets(Transform& transform) {
  Rewriter rewriter(transform.shader);
  for (Instruction* access : transform.shader.body) {
    auto semantics = access->get<IoSemantics>(Index::io_semantics);
    const std::optional<uint64_t> offset =
        access->has(Index::io_semantics) ? constant_of(access->sources.back()) : std::nullopt;
    if (offset && *offset < semantics.slots && semantics.slots > 1 && data_of(*access).bytes() <= 16) {
      transform.apply("mali/io-offset", *access);
      rewriter.set_line(access->line);
      semantics.location += *offset;
      semantics.slots = 1;
      access->set(Index::io_semantics, semantics).sources.back() = rewriter.constant(0);
      if (access->has(Index::range)) access->set(Index::range, 1);
    }
    rewriter.append(*access);
  }
  rewriter.commit();
}

void assign_rows(Transform& transform) {
  Locations reached[2];
  for (const Instruction* access : transform.shader.body) {
    if (!access->has(Index::io_semantics)) continue;
    const unsigned slots = access->get<IoSemantics>(Index::io_semantics).slots;
    for (unsigned slot = 0; slot < std::max(slots, data_of(*access).bytes() > 16 ? 2U : 1U); ++slot)
      reached[is_output(*access)].set(location_of(*access) + slot);
  }
  for (Instruction* access : transform.shader.body) {
    if (!access->has(Index::io_semantics)) continue;
    const Locations below = reached[is_output(*access)] << (Locations().size() - location_of(*access));
    const auto row = static_cast<uint32_t>(below.count());
    if (access->get(Index::base) == row) continue;
    transform.apply("mali/io-row", *access);
    access->set(Index::base, row);
  }
}

}  // namespace

void lower_io(Transform& transform) {
  if (!transform.shader.functions.empty()) {
    transform.context.diagnostics.error({transform.shader.functions.front().line},
                                        "'mali-io' needs 'nir-inline' to remove the functions first");
    return;
  }
  fold_offsets(transform);
  // Other stages store an output once for each vertex.
  const SoftwareStage stage = transform.shader.stage;
  if (stage == SoftwareStage::Vertex || stage == SoftwareStage::Fragment) gather_outputs(transform);
  assign_rows(transform);
}

}  // namespace aco::nir::mali
