// The extended instruction set GLSL.std.450, as ALU operations. The arguments must be as SPIR-V's validator demands.
#pragma once

#include <span>
#include <vector>

#include "compiler/nir/builder.h"

namespace aco::spirv {

/// The instruction `number` on scalars and vectors. Null for those that take matrices or interpolate, and for unknown
/// numbers. Of Modf, Frexp and their Struct forms it gives the first result, and reads only the first argument. An
/// integer result has 32 bits or the size of the first argument.
nir::Instruction* expand_glsl450(nir::Builder& builder, unsigned number, std::span<nir::Instruction* const> arguments);
/// The whole part for Modf and ModfStruct, the 32-bit exponent for Frexp and FrexpStruct, and else null.
nir::Instruction* expand_glsl450_second_result(nir::Builder& builder, unsigned number, nir::Instruction& argument);

/// Of floats.
nir::Instruction& dot(nir::Builder& builder, nir::Instruction& left, nir::Instruction& right);
/// Of a square matrix with 2 to 4 columns.
nir::Instruction& determinant(nir::Builder& builder, std::span<nir::Instruction* const> columns);
std::vector<nir::Instruction*> inverse(nir::Builder& builder, std::span<nir::Instruction* const> columns);

}  // namespace aco::spirv
