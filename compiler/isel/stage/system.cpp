#include "compiler/isel/families.h"
#include "compiler/isel/selector.h"

namespace aco::isel {

bool select_system(Selector& selector, const nir::Instruction& instruction) {
  switch (instruction.op) {
  case nir::Op::load_scalar_arg_amd:
  case nir::Op::load_vector_arg_amd:
    selector.define(instruction, selector.arguments()[instruction.get(nir::Index::base)]);
    return true;
  case nir::Op::unit_test_amd:
    selector.emit(Opcode::p_unit_test, {},
                  {instruction.sources[0]->bits == 1 ? selector.mask(instruction.sources[0])
                                                     : selector.whole(instruction.sources[0])});
    return true;
  case nir::Op::unit_test_uniform_amd:
  case nir::Op::unit_test_divergent_amd:
    selector.define(instruction, selector.emit(Opcode::p_unit_test, {selector.temp(selector.class_of(instruction))}));
    return true;
  default: return false;
  }
}

}  // namespace aco::isel
