// Packed math: two components of 16 bits at a time. Each source is a dword, of which either half can go to either
// result.
#include <algorithm>
#include <array>

#include "compiler/isel/alu/calculator.h"
#include "compiler/isel/alu/table.h"
#include "compiler/isel/alu/vectors.h"

namespace aco::isel::alu {
namespace {

using nir::Op;

/// A dword, and for the lower and the upper result, whether it takes the upper half.
struct Halves {
  Operand dword;
  bool for_low = false;
  bool for_high = false;
  bool is_negated = false;
};

Halves negated(Halves halves) {
  halves.is_negated = !halves.is_negated;
  return halves;
}

Halves read_halves(Selector& selector, nir::Source source, unsigned first) {
  const nir::Source low = nir::origin_of(source.component(first));
  const nir::Source high = nir::origin_of(source.component(first + 1));
  if (low->is(Op::load_const) && high->is(Op::load_const)) {
    const uint64_t x = low->data[low.swizzle[0]] & UINT16_MAX;
    const uint64_t y = high->data[high.swizzle[0]] & UINT16_MAX;
    return x == y ? Halves{Operand::constant(x)} : Halves{Operand::constant(y << 16 | x), false, true};
  }
  const unsigned x = low.swizzle[0];
  const unsigned y = high.swizzle[0];
  if (low.value == high.value && low->bits == 16 && x / 2 == y / 2 && (x | 1) < low->components)
    return {selector.split(selector.whole(*low), 4)[x / 2], x % 2 != 0, y % 2 != 0};
  if (low.value == high.value && x == y) return {selector.get(low)};
  const std::array halves{selector.get(low), selector.get(high)};
  return {selector.join(halves, 2, halves[0].is_vgpr() || halves[1].is_vgpr()), false, true};
}

Emitted emit_packed(Selector& selector, Opcode opcode, std::initializer_list<Halves> given) {
  const std::span<const Halves> halves(given.begin(), info_of(opcode).operand_count);
  std::array<AluSource, 3> sources{0, 0, 0};
  std::ranges::transform(halves, sources.begin(), &Halves::dword);
  const Emitted emitted = selector.alu_list(opcode, {sources.data(), halves.size()});
  ValuFields& valu = emitted->valu();
  valu.opsel_hi = 0;
  for (size_t i = 0; i < halves.size(); ++i) {
    valu.opsel |= halves[i].for_low << i;
    valu.opsel_hi |= halves[i].for_high << i;
    valu.neg |= halves[i].is_negated << i;
  }
  valu.abs = valu.neg;  // Here it negates the upper halves.
  return emitted;
}

Operand compute_pair(Selector& selector, const nir::Instruction& instruction, unsigned first) {
  std::array<Halves, 3> sources;
  for (size_t i = 0; i < instruction.sources.size(); ++i)
    sources[i] = read_halves(selector, instruction.sources[i], first);
  const auto& [a, b, c] = sources;
  const Halves zero{Operand::constant(0)};
  const Halves one{Operand::constant(0x3c00)};
  const Way& way = row_of(instruction.op).packed;
  const auto emit = [&](std::initializer_list<Halves> halves) { return emit_packed(selector, way.opcodes[0], halves); };
  switch (instruction.op) {
  case Op::ineg: return emit({zero, a});
  case Op::iabs: return emit({a, {emit_packed(selector, Opcode::v_pk_sub_u16, {zero, a}), false, true}});
  case Op::fsub: return emit({a, negated(b)});
  case Op::fneg: return emit({negated(a), one});
  case Op::fabs: return emit({a, negated(a)});
  case Op::fsat: return emit({a, one}).clamped();
  default: break;
  }
  const Emitted result = way.is_swapped ? emit({b, a}) : emit({a, b, c});
  return way.is_clamped ? result.clamped() : result;
}

}  // namespace

bool is_packed(const nir::Instruction& instruction, const Target& target) {
  return instruction.components > 1 && instruction.bits == 16 &&
         row_of(instruction.op).packed.opcode_for(target, 16) != Opcode::none;
}

void select_packed(Selector& selector, const nir::Instruction& instruction) {
  std::array<Operand, nir::max_components / 2> parts;
  size_t count = 0;
  for (unsigned first = 0; first + 1 < instruction.components; first += 2)
    parts[count++] = compute_pair(selector, instruction, first);
  if (instruction.components % 2 != 0) {
    const Operand last = Calculator(selector, instruction).compute_component(instruction.components - 1);
    parts[count++] = selector.in_vgprs(last, 2);
  }
  selector.define(instruction, selector.concatenate({parts.data(), count}));
}

}  // namespace aco::isel::alu
