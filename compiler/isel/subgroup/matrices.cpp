// Cooperative matrices. The driver has already spread them over the lanes as the hardware wants them.
#include "compiler/ir/matrix_sizes.h"
#include "compiler/isel/subgroup/topics.h"

namespace aco::isel {
namespace {

Opcode opcode_for(unsigned source_bits, unsigned result_bits) {
  if (source_bits == 16 && result_bits == 32) return Opcode::v_wmma_f32_16x16x16_f16;
  if (source_bits == 16 && result_bits == 16) return Opcode::v_wmma_f16_16x16x16_f16;
  if (source_bits == 8 && result_bits == 32) return Opcode::v_wmma_i32_16x16x16_iu8;
  return Opcode::none;
}

}  // namespace

bool select_matrix_product(Selector& selector, const nir::Instruction& instruction) {
  const std::span<const nir::Source> sources = instruction.sources;
  const Opcode opcode = opcode_for(sources[0]->bits, instruction.bits);
  if (!selector.has(opcode) || sources[1]->bits != sources[0]->bits || sources[2]->bits != instruction.bits)
    return false;
  const auto [left, right, sum] = matrix_sizes(opcode, selector.target());
  if (sources[0]->bytes() != 4 * left || sources[1]->bytes() != 4 * right || instruction.bytes() != 4 * sum) {
    selector.error(instruction, "this GPU and wave size need matrices of {}, {} and {} bytes in each lane", 4 * left,
                   4 * right, 4 * sum);
    return false;
  }

  const auto matrix = [&](size_t source) { return selector.vgprs(sources[source], sources[source]->components); };
  const Emitted product =
      selector.emit(opcode, {selector.temp(RegClass::vgpr(sum))}, {matrix(0), matrix(1), matrix(2)});
  product->valu().opsel_hi = 0b111;
  if (sources[0]->bits == 8) {
    // For integers, the bits that would negate a source make it signed.
    product->valu().neg = instruction.get(nir::Index::cmat_signed_mask) & 0b11;
    product->valu().clamp = instruction.get(nir::Index::saturate) != 0;
  }
  selector.define(instruction, product);
  return true;
}

}  // namespace aco::isel
