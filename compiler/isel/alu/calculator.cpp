// The interpreter of the table of operations.
#include "compiler/isel/alu/calculator.h"

#include <algorithm>

#include "compiler/isel/alu/recipes.h"
#include "compiler/isel/alu/table.h"

namespace aco::isel::alu {

using nir::Op;

namespace {

Emitted apply_way(Selector& selector, Op op, unsigned bits, const Way& way, Opcode opcode,
                  std::array<AluSource, 3>& sources) {
  const OpcodeInfo& info = info_of(opcode);
  if (way.is_swapped) std::swap(sources[0], sources[1]);
  // With a third SGPR, a product of two could not join a sum. `opt` drops the copy if the product stays alone.
  if (op == Op::fmul && bits < 64 && is_valu(info.format) && sources[0].operand.is_sgpr() &&
      sources[1].operand.is_sgpr())
    sources[1] = selector.in_vgprs(sources[1].operand);
  const Emitted emitted = selector.alu_list(opcode, {sources.data(), info.operand_count});
  return way.is_clamped ? emitted.clamped() : emitted;
}

}  // namespace

bool select_directly(Selector& selector, const nir::Instruction& instruction) {
  const std::span<const nir::Source> given = instruction.sources;
  if (instruction.components != 1 || (instruction.bits != 32 && instruction.bits != 1)) return false;
  const Way& way = row_of(instruction.op).way(!selector.is_scalar(instruction), 32);
  const Opcode opcode = way.opcode_for(selector.target(), 32);
  if (opcode == Opcode::none || info_of(opcode).operand_count != given.size() || given[0]->bits != 32) return false;
  std::array<AluSource, 3> sources{Operand(), Operand(), Operand()};
  for (size_t i = 0; i < given.size(); ++i)
    sources[i].operand = selector.get(given[i]);
  const Operand result = apply_way(selector, instruction.op, 32, way, opcode, sources);
  if (instruction.bits == 32)
    selector.define(instruction, result);
  else if (selector.is_scalar(instruction))
    selector.define_bit(instruction, result);
  else
    selector.define_mask(instruction, result);
  return true;
}

Operand Calculator::read(nir::Source source, bool is_condition) {
  if (source->bits == 1) return is_vector_ ? selector_.mask(source) : selector_.bit(source);
  if (!is_condition) return selector_.get(source);
  return (*this)(Op::ine, source->bits, {selector_.get(source), number(0, source->bits)});
}

Operand Calculator::compute_component(unsigned component) {
  const nir::OpInfo& info = instruction_.info();
  Step step{instruction_.op, step_bits(instruction_)};
  const std::array operands{&step.a, &step.b, &step.c};
  size_t count = 0;
  for (size_t i = 0; i < instruction_.sources.size(); ++i) {
    const nir::Slot& slot = info.source_slots[i];
    const unsigned end = component + std::max<unsigned>(slot.components, 1);
    for (unsigned part = component; part < end; ++part, ++count) {
      const nir::Source source = instruction_.sources[i].component(part);
      *operands[count] = read(source, slot.base == nir::BaseType::Bool);
      known_[count] = {source, operands[count]->temp()};
    }
  }
  if (instruction_.bits == 8 || instruction_.bits == 16) return narrowed(compute(step));
  return compute(step);
}

/// A result that takes only the bytes that it needs can be put straight into its place in a vector.
Operand Calculator::narrowed(Operand result) {
  if (!last_ || result.reg_class() != rc::v1 || last_->definition().temp() != result.temp() ||
      last_->info().definitions()[0].type != ValueType::I32)
    return result;
  const RegClass part = RegClass::vgpr_bytes(instruction_.bits / 8);
  last_->definition().set_reg_class(part);
  selector_.program().set_class(result.temp(), part);
  return {result.temp(), part};
}

Operand Calculator::operator()(Op op, unsigned bits, std::initializer_list<Term> sources) {
  const auto source = [&](size_t i) { return i < sources.size() ? sources.begin()[i].operand : Operand(); };
  return compute({op, bits, source(0), source(1), source(2)});
}

Operand Calculator::compute(const Step& step) {
  if (step.bits == 1) return compute_boolean(*this, step);
  const Way& way = row_of(step.op).way(is_vector_, step.bits);
  if (const Opcode opcode = way.opcode_for(selector_.target(), step.bits); opcode != Opcode::none)
    return emit_way(step, way, opcode);
  return way.has_recipe_for(selector_.target()) ? way.recipe(*this, step) : compute_widened(step);
}

Operand Calculator::compute_widened(const Step& step) {
  const nir::OpInfo& info = nir::info_of(step.op);
  const Widening widening = row_of(step.op).widening;
  assert(step.bits < 32 && widening != Widening::Never);
  Step wide = step;
  wide.bits = 32;
  const std::array operands{&wide.a, &wide.b, &wide.c};
  const size_t count = std::max(info.source_count, info.source(0).components);
  for (size_t i = 0; i < count && widening != Widening::Garbage; ++i) {
    if (info.source(i).bits != nir::Slot::shared) continue;
    *operands[i] = widening == Widening::Float ? (*this)(Op::f2f32, 16, {*operands[i]})
                                               : extend(*operands[i], step.bits, widening == Widening::Sign);
  }
  const Operand result = compute(wide);
  return widening == Widening::Float && info.result.bits == nir::Slot::shared ? (*this)(Op::f2f16, {result}) : result;
}

Operand Calculator::emit_way(const Step& step, const Way& way, Opcode opcode) {
  std::array<AluSource, 3> sources{step.a, step.b, step.c};
  const std::span<const Slot> slots = info_of(opcode).operands();
  for (size_t i = 0; step.bits == 64 && i < slots.size(); ++i)
    if (slots[way.is_swapped && i < 2 ? 1 - i : i].type == ValueType::F64)
      sources[i] = with_sign_changes(sources[i].operand);
  return note(apply_way(selector_, step.op, step.bits, way, opcode, sources));
}

AluSource Calculator::with_sign_changes(Operand operand) {
  const nir::Source* known = source_in(operand);
  if (!known || (*known)->bits != 64) return operand;
  AluSource result = operand;
  nir::Source source = *known;
  for (unsigned depth = 0; depth < 2 && (source->is(Op::fneg) || source->is(Op::fabs)); ++depth) {
    result.neg ^= source->is(Op::fneg) && !result.abs;
    result.abs |= source->is(Op::fabs);
    source = source->sources[0].component(source.swizzle[0]);
    result.operand = selector_.get(source);
  }
  return result;
}

const nir::Source* Calculator::source_in(Operand operand) const {
  if (!operand.is_temp()) return nullptr;
  const auto* known = std::ranges::find(known_, operand.temp(), &Known::temp);
  return known == known_.end() ? nullptr : &known->source;
}

std::optional<uint64_t> Calculator::constant_of(Operand operand) const {
  if (!operand.is_value()) return operand.is_constant() ? operand.bits64() : 0;
  const nir::Source* source = source_in(operand);
  return source && (*source)->bits != 1 ? nir::constant_of(*source) : std::nullopt;
}

uint32_t Calculator::upper_bound(Operand operand) const {
  if (operand.is_constant() && operand.bytes() == 4) return operand.bits();
  const nir::Source* source = source_in(operand);
  return source && (*source)->bits == 32 ? selector_.upper_bound(*source) : UINT32_MAX;
}

Operand Calculator::extend(Operand value, unsigned bits, bool is_signed) {
  if (bits == 32) return value;
  if (const std::optional<uint64_t> constant = constant_of(value)) value = Operand::literal(*constant);
  return selector_.extract(value, 0, bits, is_signed);
}

}  // namespace aco::isel::alu
