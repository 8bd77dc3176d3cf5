#include "parser/nir/arguments.h"

#include "compiler/nir/module.h"

namespace aco {

void infer_arguments(Program& program, std::span<const Definition> startpgm_results, Diagnostics& /*diagnostics*/) {
  for (const Definition& result : startpgm_results)
    nir::module_of(program)->arguments.push_back({result.reg_class(), result.reg()});
}

}  // namespace aco
