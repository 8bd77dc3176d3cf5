#include "printer/nir_constants.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>

#include "compiler/ir/names.h"
#include "compiler/nir/sources.h"

namespace aco::nir {
namespace {

/// The sources that pass to the result unchanged.
std::span<const Source> copied_sources(const Instruction& instruction) {
  if (instruction.is(Op::bcsel)) return instruction.sources.subspan(1);
  if (instruction.is(Op::mov) || instruction.is(Op::phi) || instruction.has(Property::Gathers))
    return instruction.sources;
  return {};
}

bool takes_any_type(const Instruction& value) { return value.is(Op::load_const) || value.is(Op::undefined); }

/// The source that counts bytes or slots, where Mesa's text shows it as an integer.
std::optional<size_t> offset_source(const Instruction& intrinsic) {
  switch (intrinsic.op) {
  case Op::load_ubo:
  case Op::load_smem_amd:
  case Op::load_ssbo:
  case Op::ssbo_atomic:
  case Op::ssbo_atomic_swap:
  case Op::store_shared:
  case Op::store_scratch: return 1;
  case Op::store_ssbo: return 2;
  case Op::load_shared:
  case Op::shared_atomic:
  case Op::shared_atomic_swap:
  case Op::load_push_constant:
  case Op::load_scratch: return 0;
  default: return intrinsic.has(Index::io_semantics) ? std::optional(intrinsic.sources.size() - 1) : std::nullopt;
  }
}

double half_to_double(uint64_t half) {
  const int exponent = static_cast<int>(half >> 10 & 0x1f);
  const auto fraction = static_cast<double>(half & 0x3ff);
  const double special = fraction == 0 ? INFINITY : NAN;
  const double finite = exponent ? std::ldexp(fraction + 0x400, exponent - 25) : std::ldexp(fraction, -24);
  return std::copysign(exponent == 0x1f ? special : finite, half & 0x8000 ? -1 : 1);
}

void append_float(std::string& text, uint64_t value, unsigned bits) {
  const double number = bits == 16   ? half_to_double(value)
                        : bits == 32 ? std::bit_cast<float>(static_cast<uint32_t>(value))
                                     : std::bit_cast<double>(value);
  char digits[320];
  text.append(digits, std::to_chars(digits, std::end(digits), number, std::chars_format::fixed, 6).ptr);
}

void append_unsigned(std::string& text, uint64_t value, int base, size_t least_digits = 1) {
  char digits[20];
  const size_t count = std::to_chars(digits, std::end(digits), value, base).ptr - digits;
  if (count < least_digits) text.append(least_digits - count, '0');
  text.append(digits, count);
}

template <typename Appender>
void append_components(std::string& text, const Instruction& constant, Appender append) {
  for (const uint64_t& value : constant.data) {
    if (&value != constant.data.data()) text += ", ";
    append(value);
  }
}

}  // namespace

ConstantPrinter::ConstantPrinter(const Shader& shader, Arena& scratch)
    : links_(scratch, shader.id_count()), uses_(scratch, shader.id_count()) {
  for (const Instruction* instruction : shader.body) {
    for (const Source& source : copied_sources(*instruction)) {
      if (takes_any_type(*source)) continue;
      const ValueId first = group_of(*instruction);
      const ValueId second = group_of(*source);
      if (first != second) links_[first] = second;
    }
  }
  for (const Instruction* instruction : shader.body)
    note_uses(*instruction);
  for (const Instruction* instruction : shader.body)
    for (const Source& source : copied_sources(*instruction))
      if (takes_any_type(*source)) uses_[source->id] |= uses_[group_of(*instruction)];
}

ValueId ConstantPrinter::group_of(const Instruction& value) {
  ValueId member = value.id;
  for (; links_[member]; member = links_[member])
    if (const ValueId further = links_[links_[member]]) links_[member] = further;
  return member;
}

void ConstantPrinter::note_use(const Instruction& value, BaseType type) {
  if (type != BaseType::Untyped) uses_[group_of(value)].set(type == BaseType::Float ? Use::Float : Use::Integer);
}

void ConstantPrinter::note_uses(const Instruction& instruction) {
  const std::span<const Source> sources = instruction.sources;
  const OpInfo& info = instruction.info();
  if (info.family == Family::Alu) {
    if (!copied_sources(instruction).empty()) return;
    note_use(instruction, info.result.base);
    for (size_t source = 0; source < sources.size(); ++source)
      note_use(*sources[source], info.source(source).base);
    return;
  }
  note_use(instruction, instruction.get<ScalarType>(Index::dest_type).base);
  if (info.family == Family::Texture) {
    for (size_t source = 0; source < sources.size(); ++source)
      note_use(*sources[source], type_of_source(instruction.op, instruction.role_of(source)));
  } else if (const std::optional<size_t> offset = offset_source(instruction)) {
    note_use(*sources[*offset], BaseType::Int);
    if (*offset) note_use(*sources[0], instruction.get<ScalarType>(Index::src_type).base);
  }
}

void ConstantPrinter::print_definition(std::string& text, const Instruction& constant) const {
  const unsigned bits = constant.bits;
  if (bits == 1) return print_use(text, constant, BaseType::Bool);
  const auto reading = [&](auto append) {
    append_components(text += constant.components > 1 ? ") = (" : " = ", constant, append);
  };
  const uint64_t highest = std::ranges::max(constant.data);
  append_components(text += '(', constant, [&](uint64_t value) { append_unsigned(text += "0x", value, 16, bits / 4); });
  if (bits > 8 && uses_[constant.id] != Use::Integer) reading([&](uint64_t value) { append_float(text, value, bits); });
  if (uses_[constant.id] != Use::Float) {
    if (sign_extend(highest, bits) < 0) reading([&](uint64_t value) { append_number(text, sign_extend(value, bits)); });
    if (highest > 9) reading([&](uint64_t value) { append_unsigned(text, value, 10); });
  }
  text += ')';
}

void ConstantPrinter::print_use(std::string& text, const Instruction& constant, BaseType type) const {
  const bool is_float = type == BaseType::Untyped ? uses_[constant.id] == Use::Float : type == BaseType::Float;
  append_components(text += '(', constant, [&](uint64_t value) {
    if (constant.bits == 1)
      text += value ? "true" : "false";
    else if (is_float && constant.bits > 8)
      append_float(text, value, constant.bits);
    else
      append_unsigned(text += "0x", value, 16);
  });
  text += ')';
}

}  // namespace aco::nir
