// Determinants by Laplace's expansion, and inverses by Cramer's rule.
#include <bit>

#include "compiler/spirv/glsl450.h"

namespace aco::spirv {
namespace {

using nir::Op;
using nir::Term;

/// Computes each minor of a matrix once. Sets of columns and rows are masks.
class Minors {
public:
  Minors(nir::Builder& builder, std::span<nir::Instruction* const> columns) : builder_(builder), columns_(columns) {}

  unsigned all() const { return (1U << columns_.size()) - 1; }

  Term of(unsigned columns, unsigned rows) {
    if (std::has_single_bit(columns))
      return nir::Source(*columns_[std::countr_zero(columns)]).component(std::countr_zero(rows));
    nir::Instruction*& known = known_[columns][rows];
    if (!known) known = &expand(columns, rows);
    return *known;
  }

private:
  nir::Instruction& expand(unsigned columns, unsigned rows) {
    // Three of four columns include the first two or the last two, so twelve small minors serve all larger ones.
    const bool takes_last = std::popcount(columns) == 3 && columns_.size() == 4 && (columns & 3) == 3;
    const unsigned column = takes_last ? std::bit_floor(columns) : columns & -columns;
    nir::Instruction* sum = nullptr;
    bool adds = true;
    for (unsigned rest = rows; rest; rest &= rest - 1, adds = !adds) {
      const unsigned row = rest & -rest;
      nir::Instruction& product = builder_.compute(Op::fmul, {of(column, row), of(columns ^ column, rows ^ row)});
      sum = sum ? &builder_.compute(adds ? Op::fadd : Op::fsub, {*sum, product}) : &product;
    }
    return *sum;
  }

  nir::Builder& builder_;
  std::span<nir::Instruction* const> columns_;
  nir::Instruction* known_[16][16] = {};
};

}  // namespace

nir::Instruction& determinant(nir::Builder& builder, std::span<nir::Instruction* const> columns) {
  Minors minors(builder, columns);
  return *minors.of(minors.all(), minors.all()).value;
}

std::vector<nir::Instruction*> inverse(nir::Builder& builder, std::span<nir::Instruction* const> columns) {
  Minors minors(builder, columns);
  const unsigned all = minors.all();
  nir::Instruction& scale = builder.compute(Op::frcp, {minors.of(all, all)});
  nir::Instruction* const signed_scales[] = {&scale, &builder.compute(Op::fneg, {scale})};
  std::vector<nir::Instruction*> result;
  for (unsigned column = 0; column < columns.size(); ++column) {
    std::vector<nir::Source> elements;
    for (unsigned row = 0; row < columns.size(); ++row) {
      const Term minor = minors.of(all ^ 1U << row, all ^ 1U << column);
      elements.emplace_back(builder.compute(Op::fmul, {minor, *signed_scales[(row + column) % 2]}));
    }
    result.push_back(&builder.vector(elements));
  }
  return result;
}

}  // namespace aco::spirv
