// Selection needs an exit from every loop, the marks of divergence, and phis for the values that leave divergent loops.
// NIR from a log or from the set-up passes has all three, and if it has no loop, one look at each opcode shows that.
#include "compiler/nir/setup/prepare.h"

#include "compiler/nir/setup/divergence.h"
#include "compiler/nir/setup/lcssa.h"
#include "compiler/nir/setup/tidy_flow.h"
#include "compiler/nir/setup/variance.h"

namespace aco::nir {
namespace {

class NoRewrites final : public RewriteGate {
public:
  bool allow(std::string_view /*rule*/, Location /*location*/) override { return false; }
};

bool lets_values_escape(const Shader& shader, const Structure& structure, Arena& scratch) {
  const Variance variance(shader, structure, scratch);
  bool escapes = false;
  for (size_t index = 0; index < structure.block_count(); ++index) {
    const BlockId block(index);
    if (!structure[block].is_reachable) continue;
    for_each_read(structure, block, [&](Source read) {
      const BlockId loop = variance.confinement_of(*read);
      escapes |= loop && !structure.is_in_loop(block, loop);
    });
  }
  return escapes;
}

}  // namespace

void prepare_for_selection(Program& program, PassContext& context) {
  bool lacks_exit = false;
  bool lacks_marks_or_phis = false;
  for (const Shader& shader : shaders_of(program)) {
    lacks_marks_or_phis |= !shader.has_divergence;
    if (!has_loop(shader)) continue;
    const Structure structure(shader, context.scratch);
    bool has_divergent_loop = false;
    for (size_t index = 1; index < structure.block_count(); ++index) {
      const Structure::Block& block = structure[BlockId(index)];
      if (!block.starts_with(Op::begin_loop) || !block.is_reachable) continue;
      lacks_exit |= !structure[block.after].is_reachable;
      has_divergent_loop |= block.marker->is_divergent();
    }
    if (has_divergent_loop && !lacks_marks_or_phis)
      lacks_marks_or_phis = lets_values_escape(shader, structure, context.scratch);
  }

  if (lacks_exit) {
    NoRewrites gate;
    PassContext only_required = {context.diagnostics, context.scratch, &gate};
    tidy_flow(program, only_required);
  }
  if (lacks_exit || lacks_marks_or_phis) {
    close_loops(program, context);
    mark_divergence(program, context);
  }
}

}  // namespace aco::nir
