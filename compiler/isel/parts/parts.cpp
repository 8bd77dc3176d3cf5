#include "compiler/isel/parts/parts.h"

#include "compiler/isel/parts/part_builder.h"

namespace aco::isel {

void select_part(Program& program, const part::Description& description, PassContext& context) {
  std::visit([&](const auto& settings) { build(program, description, settings, context); }, description.settings);
}

}  // namespace aco::isel
