// D = A * B + C on matrices of 16 by 16, whatever exec holds.
//
// Lane n, modulo 16, holds row n of A and column n of B. On gfx11 it holds all of them; on gfx12 the lanes that are 16
// apart share them, in an order that does not matter since it is the same for both. A lane holds part of column n of C
// and D. Floats are summed in double precision and rounded once, where the hardware's order is not documented.
#include "emulator/alu/matrix.h"

#include <algorithm>

#include "emulator/alu/floats.h"

namespace aco::emulator {
namespace {

constexpr unsigned side = 16;

class MatrixProduct {
public:
  explicit MatrixProduct(Step& step)
      : step_(step),
        valu_(step.instruction.valu()),
        is_shared_(step.target.level() >= Level::Gfx12),
        is_integer_(step.instruction.is(Opcode::v_wmma_i32_16x16x16_iu8)),
        sum_bytes_(step.instruction.is(Opcode::v_wmma_f16_16x16x16_f16) ? 2 : 4),
        groups_(step.target.wave_size() / side),
        source_format_(FloatFormat(16, {}).with_denormals(true)),
        sum_format_(FloatFormat(8 * sum_bytes_, {}).with_denormals(true)) {}

  bool execute() {
    if (valu_.abs || (!is_integer_ && valu_.neg) || !step_.operand(2).is_value()) return false;
    const unsigned rows = side / groups_;
    std::array<Dword, side * side> sums;
    for (unsigned i = 0; i < sums.size(); ++i)
      sums[i] = sum_at(i / rows, i % rows);
    for (unsigned i = 0; i < sums.size(); ++i) {
      if (sum_bytes_ == 2 && !is_shared_)
        step_.wave.write_bytes(step_.result(), i / rows, 4 * (i % rows), 4, Dword::poison());
      step_.wave.write_bytes(step_.result(), i / rows, offset_of(i % rows), sum_bytes_, sums[i]);
    }
    return true;
  }

private:
  /// Of a lane's element of C or D. On gfx11 a half has a dword to itself.
  unsigned offset_of(unsigned element) const {
    return is_shared_ ? element * sum_bytes_ : 4 * element + (sum_bytes_ == 2 && (valu_.opsel & 0b100) ? 2 : 0);
  }

  unsigned row_of(unsigned lane, unsigned element) const {
    const unsigned group = lane / side;
    return is_shared_ ? 8 * (group % 2) + 4 * (group / 2) + element : element * groups_ + group;
  }

  double factor(size_t source, unsigned line, unsigned depth, bool& is_undefined) const {
    const unsigned bytes = is_integer_ ? 1 : 2;
    const unsigned per_lane = is_shared_ ? side / groups_ : side;
    const Dword value =
        step_.wave.read_bytes(step_.operand(source), line + side * (depth / per_lane), depth % per_lane * bytes, bytes);
    is_undefined |= value.undefined != 0;
    if (!is_integer_) return source_format_.decode(value.bits);
    return valu_.neg >> source & 1 ? static_cast<double>(sign_extend(value.bits, 8)) : value.bits;
  }

  Dword sum_at(unsigned lane, unsigned element) const {
    const Dword addend = step_.wave.read_bytes(step_.operand(2), lane, offset_of(element), sum_bytes_);
    bool is_undefined = addend.undefined != 0;
    double sum = is_integer_ ? static_cast<int32_t>(addend.bits) : sum_format_.decode(addend.bits);
    for (unsigned depth = 0; depth < side; ++depth)
      sum += factor(0, row_of(lane, element), depth, is_undefined) * factor(1, lane % side, depth, is_undefined);
    if (!is_integer_) return Dword::computed(static_cast<uint32_t>(sum_format_.encode(sum)), is_undefined);
    if (valu_.clamp) sum = std::clamp<double>(sum, INT32_MIN, INT32_MAX);
    return Dword::computed(static_cast<uint32_t>(static_cast<int64_t>(sum)), is_undefined);
  }

  Step& step_;
  const ValuFields& valu_;
  bool is_shared_;
  bool is_integer_;
  unsigned sum_bytes_;
  unsigned groups_;
  FloatFormat source_format_;
  FloatFormat sum_format_;
};

}  // namespace

bool execute_matrix_product(Step& step) {
  switch (step.instruction.opcode()) {
  case Opcode::v_wmma_f32_16x16x16_f16:
  case Opcode::v_wmma_f16_16x16x16_f16:
  case Opcode::v_wmma_i32_16x16x16_iu8: return MatrixProduct(step).execute();
  default: return false;
  }
}

}  // namespace aco::emulator
