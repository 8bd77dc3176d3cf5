// A constant is translated like the instruction that would compute it, and the result is then evaluated.
#include "compiler/spirv/globals.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "compiler/nir/evaluate.h"
#include "compiler/spirv/families.h"
#include "compiler/support/arithmetic.h"

namespace aco::spirv {
namespace {

using enum spv::Op;
using nir::BaseType;

template <typename Number, typename... Format>
std::optional<Number> parse(std::string_view text, Format... format) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, format...);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

/// Hexadecimal digits are the bits themselves.
std::optional<uint64_t> parse_value(std::string_view text, nir::ScalarType type) {
  if (type.base == BaseType::Bool && (text == "true" || text == "false")) return text == "true";
  const bool is_hexadecimal = text.starts_with("0x");
  if (type.base == BaseType::Float && !is_hexadecimal) {
    const std::optional<double> number = parse<double>(text);
    if (!number) return std::nullopt;
    const uint64_t bits = nir::encode_float(*number, type.bits);
    const bool overflows = std::isinf(nir::decode_float(bits, type.bits)) && !std::isinf(*number);
    return overflows ? std::nullopt : std::optional(bits);
  }
  if (type.base == BaseType::Int && !is_hexadecimal) {
    const std::optional<int64_t> number = parse<int64_t>(text);
    if (!number || sign_extend(*number, type.bits) != *number) return std::nullopt;
    return static_cast<uint64_t>(*number) & low_bits(type.bits);
  }
  const std::optional<uint64_t> number = is_hexadecimal ? parse<uint64_t>(text.substr(2), 16) : parse<uint64_t>(text);
  return number <= low_bits(type.bits) ? number : std::nullopt;
}

std::string describe(nir::ScalarType type) {
  if (type.base == BaseType::Bool) return "true or false";
  return fmt::format("{} of {} bits",
                     type.base == BaseType::Float ? "a float"
                     : type.base == BaseType::Int ? "a signed integer"
                                                  : "an unsigned integer",
                     type.bits);
}

/// Turns an ALU operation on constants into a constant. What is undefined is 0.
Node& evaluate(nir::Builder& builder, const Node& node, const std::unordered_map<const Node*, Node*>& known) {
  const nir::OpInfo& info = node.info();
  const auto read = [&](size_t source, unsigned position) {
    return nir::constant_of({*known.at(node.sources[source].value), node.sources[source].component(position).swizzle})
        .value_or(0);
  };
  unsigned bits = node.bits;
  for (size_t source = 0; source < node.sources.size(); ++source)
    if (info.source(source).bits == nir::Slot::shared) bits = node.sources[source]->bits;
  Node& result = builder.emit(Op::load_const, {}, node.bits, node.components);
  for (unsigned i = 0; i < node.components; ++i) {
    if (node.has(nir::Property::Gathers)) {
      result.data[i] = read(i, 0);
      continue;
    }
    std::vector<uint64_t> sources(node.sources.size());
    for (size_t source = 0; source < sources.size(); ++source)
      sources[source] = read(source, i);
    result.data[i] = nir::evaluate(node.op, bits, sources).value_or(0);
  }
  return result;
}

class GlobalReader {
public:
  GlobalReader(Translation& translation, nir::Shader& pool)
      : translation_(translation), module_(translation.module), frame_(translation, pool) {}

  void specialize(const Specialization& request) {
    const std::optional<uint32_t> wanted = parse<uint32_t>(request.constant);
    std::string others;
    for (const Instruction& constant : module_.globals) {
      if (!constant.is(OpSpecConstant) && !constant.is(OpSpecConstantTrue) && !constant.is(OpSpecConstantFalse))
        continue;
      const std::optional<uint32_t> number = module_.decoration(constant.result(), spv::Decoration::SpecId);
      if (!number) continue;
      const std::string_view name = module_.name_of(constant.result());
      if (number == wanted || (!name.empty() && name == request.constant)) {
        requests_[*number] = &request;
        return;
      }
      others +=
          fmt::format("{}{}{}", others.empty() ? "" : ", ", *number, name.empty() ? "" : fmt::format(" ({})", name));
    }
    refuse("there is no specialisation constant '{}'; the shader has {}", request.constant,
           others.empty() ? "none" : others);
  }

  void declare(const Instruction& instruction) {
    frame_.start(instruction);
    if (translation_.types.declare(instruction, instruction.is(OpTypeArray) ? array_length(instruction[3]) : 0)) return;
    switch (instruction.opcode()) {
    case OpCapability:
    case OpMemoryModel:
    case OpEntryPoint:
    case OpExecutionMode:
    case OpExecutionModeId: return;
    case OpVariable: translation_.globals[instruction.result()] = translation_.declare_variable(instruction); return;
    case OpConstantTrue:
    case OpConstantFalse:
    case OpConstant:
    case OpSpecConstantTrue:
    case OpSpecConstantFalse:
    case OpSpecConstant: frame_.define(instruction, scalar(instruction)); break;
    case OpSpecConstantOp: compute_operation(instruction); break;
    case OpUndef:
    case OpConstantNull:
      // Only a use of these is an error.
      if (!frame_.type_of(instruction).is_data) return;
      [[fallthrough]];
    default:
      if (!translate_composites(frame_, instruction)) refuse("{} is not supported", instruction.name());
    }
    settle(instruction.result());
  }

private:
  uint64_t array_length(uint32_t id) const {
    const uint64_t length = translation_.constant(id);
    const nir::ScalarType type = translation_.globals.at(id).type->scalar;
    return type.base == BaseType::Int ? sign_extend(length, type.bits) : length;
  }

  Node& scalar(const Instruction& instruction) {
    const nir::ScalarType type = frame_.type_of(instruction).scalar;
    uint64_t value = instruction.is(OpConstantTrue) || instruction.is(OpSpecConstantTrue);
    if (type.bits > 1) value = instruction[3] | (type.bits == 64 ? uint64_t{instruction[4]} << 32 : 0);
    const std::optional<uint32_t> number = module_.decoration(instruction.result(), spv::Decoration::SpecId);
    if (const Specialization* request = number ? requests_[*number] : nullptr) {
      const std::optional<uint64_t> given = parse_value(request->value, type);
      translation_.current = nullptr;
      if (!given)
        refuse("the specialisation constant '{}' must be {}, not '{}'", request->constant, describe(type),
               request->value);
      value = *given;
    }
    return frame_.constant(value, type.bits);
  }

  void compute_operation(const Instruction& instruction) {
    std::vector<uint32_t> words = {instruction[3], instruction.type(), instruction.result()};
    words.insert(words.end(), instruction.from(4).begin(), instruction.from(4).end());
    const Instruction operation{words};
    if (!translate_arithmetic(frame_, operation) && !translate_composites(frame_, operation))
      refuse("a specialisation constant cannot be computed by {}", operation.name());
  }

  /// Evaluates what was emitted for a constant, and makes it known to all functions.
  void settle(uint32_t id) {
    for (Node* node : std::exchange(frame_.shader().body, {}))
      known_[node] = node->family() == nir::Family::Alu ? &evaluate(frame_, *node, known_) : node;
    frame_.shader().body.clear();
    Value value = frame_.get(id);
    if (!value.is_data()) refuse("a constant cannot be a pointer");
    const std::span<Node*> parts = translation_.make_parts(value.parts.size());
    std::ranges::transform(value.parts, parts.begin(), [&](const Node* part) { return known_.at(part); });
    value.parts = parts;
    translation_.globals[id] = value;
  }

  Translation& translation_;
  const Module& module_;
  Frame frame_;
  /// By `SpecId`.
  std::unordered_map<uint32_t, const Specialization*> requests_;
  /// The value of each instruction in the pool.
  std::unordered_map<const Node*, Node*> known_;
};

}  // namespace

void declare_globals(Translation& translation, nir::Shader& pool, std::span<const Specialization> specializations) {
  GlobalReader reader(translation, pool);
  for (const Specialization& request : specializations)
    reader.specialize(request);
  for (const Instruction& instruction : translation.module.globals)
    reader.declare(instruction);
}

}  // namespace aco::spirv
