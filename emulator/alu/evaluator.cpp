#include <algorithm>
#include <cmath>
#include <vector>

#include "compiler/support/arithmetic.h"
#include "emulator/alu/operation.h"

namespace aco::emulator {
namespace {

/// By opcode; null where there is none.
std::vector<const Operation*> index_operations() {
  std::vector<const Operation*> rows(opcode_count);
  for (const std::span<const Operation> table : {float_operations(), integer_operations()})
    for (const Operation& row : table)
      for (const Opcode opcode : std::span(row.opcodes).first(row.opcode_count))
        if (!rows[static_cast<size_t>(opcode)]) rows[static_cast<size_t>(opcode)] = &row;
  return rows;
}

constexpr unsigned less = 1;
constexpr unsigned equal = 2;
constexpr unsigned greater = 4;
constexpr unsigned unordered = 8;

/// The `lt` of `v_cmp_lt_f32`. A condition's place in the list is the set of relations for which it holds.
std::optional<unsigned> relations_in(std::string_view name) {
  constexpr std::string_view conditions[] = {"f", "lt",  "eq",  "le",  "gt",  "lg",  "ge",  "o",
                                             "u", "nge", "nlg", "ngt", "nle", "neq", "nlt", "tru"};
  if (!name.substr(1).starts_with("_cmp")) return std::nullopt;
  const size_t start = name.find('_', 2) + 1;
  const std::string_view* found = std::ranges::find(conditions, name.substr(start, name.rfind('_') - start));
  return found == std::end(conditions) ? std::nullopt : std::optional<unsigned>(found - conditions);
}

bool has_signed_type(std::string_view name) {
  for (size_t at = name.size() - 2; at > 1; --at)
    if (name[at - 1] == '_' && name[at + 1] >= '0' && name[at + 1] <= '9' && name[at] != 'e' && name[at] != 'f')
      return name[at] == 'i';
  return false;
}

bool is_pair(ValueType type) { return type == ValueType::F16x2 || type == ValueType::I16x2; }

/// A lane mask counts as one lane's bit.
unsigned bits_of(ValueType type) {
  if (type == ValueType::I16 || type == ValueType::F16) return 16;
  return type == ValueType::I64 || type == ValueType::F64 ? 64 : 32;
}

}  // namespace

std::optional<Evaluator> Evaluator::prototype_of(Opcode opcode, const Operation* operation) {
  const OpcodeInfo& info = info_of(opcode);
  Evaluator evaluator;
  if (const std::optional<unsigned> relations = relations_in(name_of(opcode)))
    evaluator.relations_ = *relations;
  else if (operation)
    evaluator.operation_ = operation;
  else
    return std::nullopt;

  const ValueType result = info.definitions().front().type;
  evaluator.is_packed_ = name_of(opcode).starts_with("v_pk_");
  evaluator.is_mix_ = info.has(Trait::Mix);
  for (const Slot slot : info.operands()) {
    if (slot.type == ValueType::LaneMask || slot.place == Place::Scc || evaluator.source_count_ == 3) continue;
    evaluator.source_bits_[evaluator.source_count_] = evaluator.is_packed_ ? 16 : bits_of(slot.type);
    evaluator.is_float_[evaluator.source_count_++] =
        is_float(slot.type) && (evaluator.is_packed_ || !is_pair(slot.type));
  }

  Arguments& arguments = evaluator.arguments_;
  arguments.bits = evaluator.is_packed_ ? 16 : bits_of(result);
  arguments.source_bits = evaluator.source_count_ ? evaluator.source_bits_[0] : 32;
  arguments.is_signed = has_signed_type(name_of(opcode));
  return evaluator;
}

std::optional<Evaluator> Evaluator::of(Opcode opcode, FloatMode mode, bool is_exact) {
  static const std::vector<std::optional<Evaluator>> prototypes = [] {
    std::vector<std::optional<Evaluator>> all;
    all.reserve(opcode_count);
    for (const Operation* operation : index_operations())
      all.push_back(prototype_of(static_cast<Opcode>(all.size()), operation));
    return all;
  }();
  std::optional<Evaluator> evaluator = prototypes[static_cast<size_t>(opcode)];
  if (!evaluator) return evaluator;

  Arguments& arguments = evaluator->arguments_;
  arguments.is_exact = is_exact;
  arguments.mode = mode;
  const bool gives_real = evaluator->operation_ && evaluator->operation_->real && !evaluator->is_mix_;
  arguments.format = FloatFormat(gives_real ? arguments.bits : arguments.source_bits, mode);
  if (opcode == Opcode::p_v_cvt_f16_f32_rtne || opcode == Opcode::p_s_cvt_f16_f32_rtne)
    arguments.format = arguments.format.rounding(Rounding::NearestEven);
  return evaluator;
}

void Evaluator::set_output_modifiers(OutputModifier omod, bool clamp) {
  constexpr double multipliers[] = {1, 2, 4, 0.5};
  if (!arguments_.format.keeps_denormal_results()) multiplier_ = multipliers[static_cast<unsigned>(omod)];
  clamp_ = clamp;
}

bool Evaluator::compare() const {
  const Arguments& a = arguments_;
  const auto relation = [](auto x, auto y) { return x < y ? less : x == y ? equal : x > y ? greater : unordered; };
  return relations_ & (is_float_[0]  ? relation(a.f[0], a.f[1])
                       : a.is_signed ? relation(a.n[0], a.n[1])
                                     : relation(a.u[0], a.u[1]));
}

inline uint64_t Evaluator::finish_real(double value) const {
  const FloatFormat& format = arguments_.format;
  if (multiplier_ != 1 || is_mix_) value = format.round(value) * multiplier_;
  if (clamp_) value = min_number(max_number(value, 0), 1);
  return is_mix_ ? FloatFormat(arguments_.bits, arguments_.mode).encode(value) : format.encode(value);
}

inline uint64_t Evaluator::finish_integer(int64_t value) const {
  const unsigned bits = arguments_.bits;
  if (clamp_ && bits < 64) {
    const auto highest = static_cast<int64_t>(low_bits(bits - arguments_.is_signed));
    value = std::clamp<int64_t>(value, arguments_.is_signed ? -highest - 1 : 0, highest);
  }
  return value & low_bits(bits);
}

inline uint64_t Evaluator::compute_from_arguments() {
  arguments_.flag.reset();
  if (!operation_) return compare();
  return operation_->real ? finish_real(operation_->real(arguments_)) : finish_integer(operation_->integer(arguments_));
}

uint64_t Evaluator::compute(const std::array<uint64_t, 3>& sources) {
  Arguments& a = arguments_;
  for (unsigned i = 0; i < source_count_; ++i) {
    a.u[i] = sources[i] & low_bits(source_bits_[i]);
    a.n[i] = a.is_signed ? sign_extend(a.u[i], source_bits_[i]) : static_cast<int64_t>(a.u[i]);
    if (is_float_[i]) a.f[i] = FloatFormat(source_bits_[i], a.mode).decode(a.u[i]);
  }
  return compute_from_arguments();
}

bool Evaluator::takes_dwords() const {
  return !is_mix_ &&
         std::ranges::all_of(std::span(source_bits_).first(source_count_), [](unsigned bits) { return bits == 32; });
}

[[gnu::flatten]] uint64_t Evaluator::apply_to_dwords(uint32_t first, uint32_t second, uint32_t third, bool condition,
                                                     unsigned lane) {
  Arguments& a = arguments_;
  const FloatFormat single(32, a.mode);
  const auto take = [&](unsigned index, uint32_t bits) {
    a.u[index] = bits;
    a.n[index] = a.is_signed ? sign_extend(bits, 32) : int64_t{bits};
    if (is_float_[index]) a.f[index] = single.decode(bits);
  };
  take(0, first);
  take(1, second);
  take(2, third);
  a.condition = condition;
  a.lane = lane;
  return compute_from_arguments();
}

uint64_t Evaluator::undefined_result_bits(const std::array<Qword, 3>& sources, uint64_t result) {
  std::array<uint64_t, 3> undefined{};
  for (unsigned i = 0; i < source_count_; ++i)
    undefined[i] = sources[i].undefined & low_bits(source_bits_[i]) & (operation_ ? operation_->read_bits : UINT64_MAX);
  const uint64_t any = undefined[0] | undefined[1] | undefined[2];
  const Spread spread = operation_ && !clamp_ ? operation_->spread : Spread::Everywhere;
  if (!any || spread == Spread::Everywhere) return any ? low_bits(arguments_.bits) : 0;
  if (spread == Spread::Inserting && (undefined[0] | undefined[1])) return low_bits(arguments_.bits);
  if (spread == Spread::Upward) return (any | -any) & low_bits(arguments_.bits);

  // Each result bit depends on at most one bit of each source, so flipping them in every combination finds all.
  uint64_t changed = 0;
  for (unsigned flipped = 1; flipped < 1U << source_count_; ++flipped) {
    std::array<uint64_t, 3> bits{};
    for (unsigned i = 0; i < source_count_; ++i)
      bits[i] = sources[i].bits ^ (flipped >> i & 1 ? undefined[i] : 0);
    changed |= compute(bits) ^ result;
  }
  return changed;
}

Evaluator::Result Evaluator::apply(const std::array<Qword, 3>& sources, Dword condition, unsigned lane) {
  arguments_.condition = condition.bits & 1;
  arguments_.lane = lane;
  const uint64_t bits = compute({sources[0].bits, sources[1].bits, sources[2].bits});
  const std::optional<bool> flag = arguments_.flag;
  uint64_t undefined = 0;
  if (sources[0].undefined | sources[1].undefined | sources[2].undefined)
    undefined = undefined_result_bits(sources, bits);
  if (condition.undefined & 1) undefined = low_bits(arguments_.bits);
  // One defined bit that is set settles that a result is not zero.
  const bool is_flag_undefined = undefined && (flag || !(bits & ~undefined));
  return {{bits, undefined}, {flag.value_or(bits != 0), is_flag_undefined}};
}

}  // namespace aco::emulator
