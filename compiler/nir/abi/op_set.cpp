#include "compiler/nir/abi/op_set.h"

namespace aco::nir {

unsigned components_read(const Module& module, std::initializer_list<Op> ops) {
  unsigned read = 0;
  for (const Shader& shader : module.shaders) {
    for (const Instruction* reader : shader.body) {
      for (size_t i = 0; i < reader->sources.size(); ++i) {
        const Source source = reader->sources[i];
        if (std::ranges::find(ops, source->op) == ops.end()) continue;
        for (unsigned position = 0; position < reader->components_read(i); ++position)
          read |= 1U << source.swizzle[position];
      }
    }
  }
  return read;
}

}  // namespace aco::nir
