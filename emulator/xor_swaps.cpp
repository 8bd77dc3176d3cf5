#include "emulator/xor_swaps.h"

#include <algorithm>

namespace aco::emulator {
namespace {

bool is_xor_in_place(const Step& step) {
  using enum Opcode;
  const Instruction& instruction = step.instruction;
  const Opcode opcode = instruction.opcode();
  if (opcode != v_xor_b32 && opcode != v_xor_b16 && opcode != s_xor_b32 && opcode != s_xor_b64) return false;
  if (instruction.is_valu() && instruction.valu().is_dpp()) return false;
  const Definition result = step.result();
  const auto is_like_result = [&](Operand source) {
    return source.is_value() && !step.wave.layout().is_virtual(source) && source.is_vgpr() == result.is_vgpr() &&
           source.bytes() == result.bytes();
  };
  return !step.wave.layout().is_virtual(result) && std::ranges::all_of(instruction.operands(), is_like_result) &&
         (step.operand(0).range() == result.range()) != (step.operand(1).range() == result.range());
}

/// The lanes of a VGPR, or the dwords of SGPRs.
LaneMask places_of(const Step& step) { return step.result().is_vgpr() ? step.exec : low_bits(step.result().dwords()); }

Dword read(const Wave& wave, Operand value, unsigned place) {
  return value.is_vgpr() ? wave.read_bytes(value, place, 0, value.bytes()) : wave.read(value, 0, place);
}

void write(Wave& wave, Definition result, unsigned place, Dword value) {
  if (result.is_vgpr())
    wave.write_bytes(result, place, 0, result.bytes(), value);
  else
    wave.write_scalar(result, value, place);
}

bool reads_undefined(const Step& step) {
  for (const unsigned place : LanesIn(places_of(step)))
    if (read(step.wave, step.operand(0), place).undefined | read(step.wave, step.operand(1), place).undefined)
      return true;
  return false;
}

}  // namespace

bool XorSwaps::follow(Step& step, bool (*execute)(Step&)) {
  const auto forget_overwritten = [&] {
    for (const Definition result : step.instruction.definitions())
      std::erase_if(facts_, [&](const Fact& fact) {
        return result.has_reg() && (result.range().overlaps(fact.a) || result.range().overlaps(fact.b));
      });
  };
  if (!is_xor_in_place(step) || !reads_undefined(step)) {
    if (!facts_.empty()) forget_overwritten();
    return execute(step);
  }

  const Operand result(step.result());
  Fact next{step.operand(0).range(), step.operand(1).range(), places_of(step)};
  for (const unsigned place : LanesIn(next.lanes))
    next.value[place] = read(step.wave, result, place);
  if (!execute(step)) return false;

  const auto known = std::ranges::find_if(facts_, [&](const Fact& fact) {
    return (fact.a == next.a && fact.b == next.b) || (fact.a == next.b && fact.b == next.a);
  });
  // The bits differ only where a modifier made this no plain exclusive or.
  for (const unsigned place : LanesIn(known == facts_.end() ? 0 : known->lanes & next.lanes))
    if (read(step.wave, result, place).bits == known->value[place].bits)
      write(step.wave, step.result(), place, known->value[place]);
  forget_overwritten();
  facts_.push_back(next);
  return true;
}

}  // namespace aco::emulator
