// Products of vectors and matrices. A matrix's parts are its columns.
#include "compiler/spirv/families.h"
#include "compiler/spirv/glsl450.h"

namespace aco::spirv {
namespace {

using enum spv::Op;
using nir::Source;
using Columns = std::span<Node* const>;

/// It starts from the last column, whose factor is often 1. Every other column then costs one multiply-add.
Node& transform(Frame& frame, Columns matrix, Node& vector) {
  Node* sum = nullptr;
  for (auto i = static_cast<unsigned>(matrix.size()); i-- > 0;) {
    Node& product = frame.compute(Op::fmul, {*matrix[i], Source(vector).component(i)});
    sum = sum ? &frame.compute(Op::fadd, {*sum, product}) : &product;
  }
  if (!sum) refuse("a matrix has no columns");
  return *sum;
}

/// Part `index` of the result.
Node& compute_column(Frame& frame, spv::Op opcode, Columns left, Columns right, unsigned index) {
  std::vector<Node*> components;
  switch (opcode) {
  case OpDot: return dot(frame, *left[0], *right[0]);
  case OpMatrixTimesScalar: return frame.compute(Op::fmul, {*left[index], *right[0]});
  case OpMatrixTimesVector:
  case OpMatrixTimesMatrix: return transform(frame, left, *right[index]);
  case OpOuterProduct: return frame.compute(Op::fmul, {*left[0], Source(*right[0]).component(index)});
  case OpVectorTimesMatrix:
    for (Node* column : right)
      components.push_back(&dot(frame, *left[0], *column));
    return frame.gather(components);
  default:
    for (Node* column : left)
      components.push_back(&frame.component(*column, index));
    return frame.gather(components);
  }
}

void translate_float_product(Frame& frame, const Instruction& instruction) {
  const Columns left = frame.parts(instruction[3]);
  const Columns right = instruction.is(OpTranspose) ? Columns() : frame.parts(instruction[4]);
  const std::span<Node*> columns = frame.make_parts(frame.type_of(instruction));
  for (unsigned i = 0; i < columns.size(); ++i)
    columns[i] = &compute_column(frame, instruction.opcode(), left, right, i);
  frame.define(instruction, columns);
}

struct IntegerDot {
  bool is_left_signed;
  bool is_right_signed;
  /// For four bytes: without and with saturation.
  Op packed[2];
};

void translate_integer_dot(Frame& frame, const Instruction& instruction, const IntegerDot& kind, bool accumulates) {
  const unsigned bits = frame.type_of(instruction).bits();
  Node& left = frame.node(instruction[3]);
  Node& right = frame.node(instruction[4]);
  Node* addend = accumulates ? &frame.node(instruction[5]) : nullptr;
  const bool is_packed = left.components == 1;
  if (bits == 32 && (is_packed || (left.bits == 8 && left.components == 4)))
    return frame.define(instruction,
                        frame.compute(kind.packed[accumulates], {frame.bitcast(left, 32), frame.bitcast(right, 32),
                                                                 addend ? nir::Term(*addend) : 0}));

  Node& products =
      frame.compute(Op::imul, {frame.resize(is_packed ? frame.bitcast(left, 8) : left, bits, kind.is_left_signed),
                               frame.resize(is_packed ? frame.bitcast(right, 8) : right, bits, kind.is_right_signed)});
  Node& sum = frame.fold(Op::iadd, products);
  frame.define(instruction,
               addend ? frame.compute(kind.is_left_signed ? Op::iadd_sat : Op::uadd_sat, {sum, *addend}) : sum);
}

}  // namespace

bool translate_products(Frame& frame, const Instruction& instruction) {
  constexpr IntegerDot both_signed{true, true, {Op::sdot_4x8_iadd, Op::sdot_4x8_iadd_sat}};
  constexpr IntegerDot both_unsigned{false, false, {Op::udot_4x8_uadd, Op::udot_4x8_uadd_sat}};
  constexpr IntegerDot mixed{true, false, {Op::sudot_4x8_iadd, Op::sudot_4x8_iadd_sat}};
  switch (instruction.opcode()) {
  case OpDot:
  case OpMatrixTimesScalar:
  case OpMatrixTimesVector:
  case OpMatrixTimesMatrix:
  case OpVectorTimesMatrix:
  case OpOuterProduct:
  case OpTranspose: translate_float_product(frame, instruction); break;
  case OpSDot:
  case OpSDotAccSat: translate_integer_dot(frame, instruction, both_signed, instruction.is(OpSDotAccSat)); break;
  case OpUDot:
  case OpUDotAccSat: translate_integer_dot(frame, instruction, both_unsigned, instruction.is(OpUDotAccSat)); break;
  case OpSUDot:
  case OpSUDotAccSat: translate_integer_dot(frame, instruction, mixed, instruction.is(OpSUDotAccSat)); break;
  default: return false;
  }
  return true;
}

}  // namespace aco::spirv
