#include "compiler/spirv/dominance.h"

#include <utility>

#include "compiler/nir/dominance.h"
#include "compiler/spirv/pointers.h"

namespace aco::spirv {

void repair_dominance(Frame& frame) {
  Arena scratch;
  const nir::Structure structure(frame.shader(), scratch);
  const nir::DominatorTree dominators(structure, scratch);
  const auto is_stranded = [&](const Node& user, const Node& value) {
    // An `if` reads its condition at the end of the block before it.
    const BlockId block(structure.block_of(user).index() - user.is_marker());
    return !value.is(Op::variable) && structure[block].is_reachable &&
           !dominators.dominates(structure.block_of(value), block);
  };

  std::unordered_map<const Node*, Variable*> carriers;
  for (const Node* user : frame.shader().body)
    for (const nir::Source& source : user->sources)
      if (is_stranded(*user, *source) && !carriers.contains(source.value))
        carriers[source.value] =
            &frame.translation.add_local(source->bits == 1 ? 4 * source->components : source->bytes(), "carried");
  if (carriers.empty()) return;

  for (Node* node : std::exchange(frame.shader().body, {})) {
    frame.set_line(node->line);
    for (nir::Source& source : node->sources)
      if (is_stranded(*node, *source))
        source.value = &load_local(frame, *carriers[source.value], source->bits, source->components);
    frame.append(*node);
    if (const auto found = carriers.find(node); found != carriers.end()) store_local(frame, *found->second, *node);
  }
}

}  // namespace aco::spirv
