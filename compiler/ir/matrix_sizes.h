#pragma once

#include "compiler/ir/opcode.h"

namespace aco {

/// How many dwords of each lane the matrices of a WMMA instruction take.
struct MatrixSizes {
  unsigned a;
  unsigned b;
  unsigned result;
};

MatrixSizes matrix_sizes(Opcode opcode, const Target& target);

}  // namespace aco
