// Operations on booleans, and those that a boolean steers.
#include <algorithm>

#include "compiler/isel/alu/recipes.h"

namespace aco::isel::alu {
namespace {

using enum nir::Op;
using enum Opcode;

/// As a signed number, true is -1.
struct Logic {
  nir::Op op;
  Opcode for_bits;  ///< On 0 and 1.
  Opcode for_wave64;
  Opcode for_wave32;
  bool is_swapped = false;
};

constexpr Logic logic[] = {
    {iand, s_and_b32, s_and_b64, s_and_b32},      {ior, s_or_b32, s_or_b64, s_or_b32},
    {ixor, s_xor_b32, s_xor_b64, s_xor_b32},      {ine, s_xor_b32, s_xor_b64, s_xor_b32},
    {ieq, s_cmp_eq_u32, s_xnor_b64, s_xnor_b32},  {iadd, s_xor_b32, s_xor_b64, s_xor_b32},
    {isub, s_xor_b32, s_xor_b64, s_xor_b32},      {imul, s_and_b32, s_and_b64, s_and_b32},
    {umin, s_and_b32, s_and_b64, s_and_b32},      {umax, s_or_b32, s_or_b64, s_or_b32},
    {imin, s_or_b32, s_or_b64, s_or_b32},         {imax, s_and_b32, s_and_b64, s_and_b32},
    {ilt, s_andn2_b32, s_andn2_b64, s_andn2_b32}, {ult, s_andn2_b32, s_andn2_b64, s_andn2_b32, true},
    {uge, s_cmp_ge_u32, s_orn2_b64, s_orn2_b32},  {ige, s_cmp_ge_u32, s_orn2_b64, s_orn2_b32, true},
};

bool is_identity(nir::Op op) { return op == b2b1 || op == ineg || op == iabs; }

Operand choose_mask(Calculator& calculate, const Step& step) {
  const Selector& selector = calculate.selector();
  const auto is = [](Operand mask, bool value) { return mask.is_constant() && (mask.bits() != 0) == value; };
  const auto is_condition = [&](Operand mask) { return mask.is_temp() && mask.temp() == step.a.temp(); };
  if (is(step.b, true) || is_condition(step.b)) return calculate(ior, 1, {step.a, step.c});
  if (is(step.c, false) || is_condition(step.c)) return calculate(iand, 1, {step.a, step.b});
  if (is(step.c, true)) return calculate.emit(selector.for_mask(s_orn2_b64, s_orn2_b32), {step.b, step.a});
  const Operand otherwise = calculate.emit(selector.for_mask(s_andn2_b64, s_andn2_b32), {step.c, step.a});
  return is(step.b, false) ? otherwise : calculate(ior, 1, {calculate(iand, 1, {step.a, step.b}), otherwise});
}

}  // namespace

bool is_boolean_operation(nir::Op op) {
  return op == inot || op == bcsel || is_identity(op) || std::ranges::count(logic, op, &Logic::op) != 0;
}

Operand compute_boolean(Calculator& calculate, const Step& step) {
  const Selector& selector = calculate.selector();
  if (is_identity(step.op)) return step.a;
  if (step.is(bcsel)) return calculate.is_vector() ? choose_mask(calculate, step) : choose(calculate, step);
  if (step.is(inot)) {
    return calculate.is_vector() ? calculate.emit(selector.for_mask(s_not_b64, s_not_b32), {step.a})
                                 : calculate.emit(s_cmp_eq_u32, {step.a, 0});
  }
  const Logic& row = *std::ranges::find(logic, step.op, &Logic::op);
  const Opcode opcode = calculate.is_vector() ? selector.for_mask(row.for_wave64, row.for_wave32) : row.for_bits;
  return row.is_swapped ? calculate.emit(opcode, {step.b, step.a}) : calculate.emit(opcode, {step.a, step.b});
}

Operand choose(Calculator& calculate, const Step& step) {
  if (step.a.is_constant()) return step.a.bits() ? step.b : step.c;
  // An undefined arm is 0, as it is for ACO. NGG stores such values for its spare lanes, where a comparison sees them.
  if (step.b.is_undefined() && step.c.is_undefined()) return step.b;
  if (step.b.is_constant() && step.c.is_constant() && step.b.bits64() == step.c.bits64()) return step.b;
  if (!calculate.is_vector())
    return calculate.emit(step.bits == 64 ? s_cselect_b64 : s_cselect_b32, {step.b, step.c, step.a});
  if (step.bits <= 32) return calculate.emit(v_cndmask_b32, {step.c, step.b, step.a});
  return calculate.pair({calculate(bcsel, {step.a, calculate.low(step.b), calculate.low(step.c)}),
                         calculate(bcsel, {step.a, calculate.high(step.b), calculate.high(step.c)})});
}

Operand convert_boolean(Calculator& calculate, const Step& step) {
  // A product needs no scc. `opt` makes it a select where the condition is there anyway.
  const auto times = [&](uint32_t value) -> Operand {
    if (calculate.is_vector() || step.a.is_constant()) return calculate(bcsel, {step.a, value, 0});
    return value == 1 ? step.a : calculate.emit(s_mul_i32, {value, step.a});
  };
  switch (step.op) {
  case b2b32: return times(UINT32_MAX);
  case b2f16: return times(0x3c00);
  case b2f32: return times(0x3f800000);
  case b2f64: return calculate.pair({0, times(0x3ff00000)});
  case b2i64: return calculate.pair({times(1), 0});
  default: return times(1);
  }
}

}  // namespace aco::isel::alu
