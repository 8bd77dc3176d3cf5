// Four sums of absolute differences at once. Sum n compares the four bytes from byte n of the first source with the
// second source, and adds part n of the third. The masked forms skip bytes in which the second source is zero.
#include <algorithm>
#include <cstdlib>

#include "emulator/alu/sources.h"

namespace aco::emulator {
namespace {

uint32_t sum_of_differences(Dword window, Dword reference, bool is_masked) {
  uint32_t sum = 0;
  for (unsigned first = 0; first < 32; first += 8) {
    const auto wanted = static_cast<int>(reference.field(first, 8).bits);
    if (wanted || !is_masked) sum += std::abs(static_cast<int>(window.field(first, 8).bits) - wanted);
  }
  return sum;
}

}  // namespace

bool execute_quad_sad(Step& step) {
  if (step.wave.indexes_vgprs) return false;
  const bool is_masked = !step.instruction.is(Opcode::v_qsad_pk_u16_u8);
  const bool is_wide = step.instruction.is(Opcode::v_mqsad_u32_u8);
  const unsigned bits = is_wide ? 32 : 16;
  const AluSource windows(step.wave, step.operand(0), ValueType::I64);
  const AluSource references(step.wave, step.operand(1), ValueType::I32);
  const AluSource packed_addends(step.wave, step.operand(2), ValueType::I64);

  for (const unsigned lane : LanesIn(step.exec)) {
    const Dword reference = references.low(lane);
    std::array<Dword, 4> sums;
    for (unsigned n = 0; n < sums.size(); ++n) {
      const Dword window = Qword{windows[lane].bits >> 8 * n, windows[lane].undefined >> 8 * n}.dword(0);
      const Dword addend =
          is_wide ? step.wave.read(step.operand(2), lane, n) : packed_addends[lane].dword(n / 2).field(n % 2 * 16, 16);
      uint64_t sum = uint64_t{addend.bits} + sum_of_differences(window, reference, is_masked);
      if (step.instruction.valu().clamp) sum = std::min(sum, low_bits(bits));
      sums[n] =
          Dword::computed(static_cast<uint32_t>(sum), window.undefined || reference.undefined || addend.undefined);
    }
    for (unsigned n = 0; n < sums.size(); ++n)
      step.wave.write_bytes(step.result(), lane, n * bits / 8, bits / 8, sums[n]);
  }
  return true;
}

}  // namespace aco::emulator
