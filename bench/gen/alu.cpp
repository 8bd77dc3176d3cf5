#include "bench/gen/alu.h"

#include <algorithm>
#include <optional>

#include "bench/gen/types.h"

namespace aco::gen {
namespace {

/// Parts of the names of opcodes that do more than compute, that depend on other lanes, or that selection never makes.
constexpr std::string_view unsuitable[] = {"pc_b64", "rfe",    "movrel", "gpr_idx", "sendmsg",   "barrier", "alloc",
                                           "branch", "vskip",  "lane",   "swap",    "mbcnt",     "fp8",     "bf8",
                                           "bf16",   "_iu",    "screen", "qsad",    "div_scale", "pkaccum", "mullit",
                                           "preop",  "_clamp", "v_s_",   "sat_pk",  "mov_b16",   "pk_fmac"};

std::optional<Type> scalar_type(ValueType type) {
  switch (type) {
  case ValueType::I32: return Type::Scalar32;
  case ValueType::F32: return Type::ScalarFloat;
  case ValueType::I64: return Type::Scalar64;
  default: return std::nullopt;
  }
}

std::optional<Type> vector_type(ValueType type) {
  switch (type) {
  case ValueType::I16: return Type::Int16;
  case ValueType::F16: return Type::Float16;
  case ValueType::I16x2:
  case ValueType::I32: return Type::Int32;
  case ValueType::F16x2: return Type::Halves;
  case ValueType::F32: return Type::Float32;
  case ValueType::I64: return Type::Int64;
  case ValueType::F64: return Type::Float64;
  default: return std::nullopt;
  }
}

std::optional<Type> type_of(Slot slot, Format format) {
  if (slot.place == Place::Exec || slot.place == Place::M0) return std::nullopt;
  if (slot.place == Place::Scc) return Type::UniformBool;
  if (slot.type == ValueType::LaneMask) return Type::Bool;
  return is_salu(format) ? scalar_type(slot.type) : vector_type(slot.type);
}

bool is_suitable(Opcode opcode, const Target& target) {
  const OpcodeInfo& info = info_of(opcode);
  const bool computes = (info.format >= Format::Vop1 && info.format <= Format::Vop3p) || info.format == Format::Sop1 ||
                        info.format == Format::Sop2 || info.format == Format::Sopc;
  if (!computes || !is_available(opcode, target.chip()) || info.has(Trait::Mix) || info.definitions().empty())
    return false;
  const std::string_view name = name_of(opcode);
  const auto is_in_name = [&](std::string_view part) { return name.find(part) != std::string_view::npos; };
  const auto has_type = [&](Slot slot) {
    const std::optional<Type> type = type_of(slot, info.format);
    return type && (!is_narrow(*type) || target.has(Feature::Alu16Bit));
  };
  return !name.starts_with("p_") && std::ranges::all_of(info.definitions(), has_type) &&
         std::ranges::all_of(info.operands(), has_type) && std::ranges::none_of(unsuitable, is_in_name);
}

std::string field(std::string_view prefix, std::optional<Type> type) {
  return std::string("{").append(prefix).append(info_of(type.value_or(Type::Int32)).name).append("}");
}

bool is_packed(ValueType type) { return type == ValueType::I16x2 || type == ValueType::F16x2; }
bool takes_modifiers(const OpcodeInfo& info) { return is_valu(info.format) && !info.has(Trait::NoVop3); }

/// Only the first source may be a scalar, and only if no mask or literal takes the constant bus.
bool may_be_scalar(const OpcodeInfo& info, size_t index) {
  return index == 0 && is_valu(info.format) && info.operands()[0].place == Place::Any &&
         std::ranges::none_of(info.operands(), [](Slot slot) {
           return slot.type == ValueType::LaneMask || slot.place == Place::Literal;
         });
}

std::string operand_pattern(const OpcodeInfo& info, size_t index, Random& random) {
  const Slot slot = info.operands()[index];
  if (slot.place == Place::Scc) return "%c:scc";
  if (slot.place == Place::Literal) return slot.type == ValueType::F16 ? "0x4280" : "0x40500000";
  const bool is_scalar = may_be_scalar(info, index) && scalar_type(slot.type) && random.percent(30);
  std::string text = field("", is_scalar ? scalar_type(slot.type) : type_of(slot, info.format));
  if (slot.place == Place::Vcc) return text + ":vcc";
  if (slot.place == Place::Tied || !takes_modifiers(info) || !random.percent(15)) return text;
  if (info.format == Format::Vop3p)
    return info.definitions()[0].type == slot.type && is_packed(slot.type) ? text + ".{xx|yx|yy}" : text;
  if (!info.has(Trait::InputModifiers) || !is_float(slot.type)) return text;
  return random.percent(50) ? "-" + text : "{|-}|" + text + "|";
}

std::string pattern_of(Opcode opcode, Random& random) {
  const OpcodeInfo& info = info_of(opcode);
  std::string text;
  if (std::ranges::count(info.operands(), Place::Scc, &Slot::place)) text += "%b, %c:scc = s_and_lm {ubool}, exec\n";
  std::string_view separator;
  for (const Slot slot : info.definitions()) {
    text.append(separator).append(slot.place == Place::Scc ? "%f:scc" : field(">", type_of(slot, info.format)));
    separator = ", ";
  }
  text.append(" = ").append(name_of(opcode));
  for (size_t index = 0; index < info.operands().size(); ++index)
    text.append(index ? ", " : " ").append(operand_pattern(info, index, random));
  if (takes_modifiers(info) && is_float(info.definitions()[0].type) && info.has(Trait::Clamp) && random.percent(8))
    text += " clamp";
  if (info.definitions().back().place == Place::Scc && (info.definitions().size() == 1 || random.percent(15)))
    text += "\n{>ubool} = s_cselect_lm -1, 0, %f:scc";
  return text;
}

}  // namespace

AluPatterns::AluPatterns(const Target& target) {
  for (size_t index = 0; index < opcode_count; ++index) {
    const auto opcode = static_cast<Opcode>(index);
    if (opcode == Opcode::none || !is_suitable(opcode, target)) continue;
    const Format format = info_of(opcode).format;
    const Group scalar = format == Format::Sopc ? ScalarComparison : Scalar;
    const Group vector = format == Format::Vopc ? VectorComparison : Vector;
    groups_[is_salu(format) ? scalar : vector].push_back(opcode);
  }
}

std::string AluPatterns::draw(Random& random) const {
  constexpr Group shares[] = {Scalar, Scalar, Scalar, ScalarComparison, VectorComparison, Vector,
                              Vector, Vector, Vector, Vector,           Vector,           Vector};
  const Opcode opcode = random.pick(groups_[random.pick(shares)]);
  return pattern_of(opcode, random);
}

}  // namespace aco::gen
