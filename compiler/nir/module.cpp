#include "compiler/nir/module.h"

#include <algorithm>
#include <charconv>

namespace aco::nir {

std::string_view Shader::field(std::string_view key) const {
  const auto found = std::ranges::find(header, key, &HeaderField::key);
  return found == header.end() ? "" : found->value;
}

uint64_t Shader::number_field(std::string_view key) const {
  std::string_view text = field(key);
  if (text == "true") return 1;
  const bool is_hexadecimal = text.starts_with("0x");
  if (is_hexadecimal) text.remove_prefix(2);
  uint64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number, is_hexadecimal ? 16 : 10);
  return number;
}

void Shader::set_field(std::string_view key, std::string_view value) {
  const auto found = std::ranges::find(header, key, &HeaderField::key);
  if (found == header.end())
    header.push_back({intern(key), intern(value)});
  else
    found->value = intern(value);
}

void Shader::remove_field(std::string_view key) {
  std::erase_if(header, [&](const HeaderField& field) { return field.key == key; });
}

Shader& Shader::add_function(std::string_view function_name) {
  Shader& function = functions.emplace_back(*arena_, stage);
  function.name = intern(function_name);
  return function;
}

Instruction& Shader::create(Op op, size_t sources, unsigned bits, unsigned components) {
  const OpInfo& info = info_of(op);
  const size_t words =
      op == Op::load_const ? components : info.index_count + (info.family == Family::Texture ? sources : 0);
  Instruction& instruction = arena_->make_array<Instruction>(1)[0];
  instruction.op = op;
  instruction.bits = static_cast<uint8_t>(bits);
  instruction.components = static_cast<uint8_t>(components);
  instruction.id = ValueId(id_count_++);
  if (components) instruction.number = next_number_++;
  instruction.sources = arena_->make_array<Source>(sources);
  instruction.data = arena_->make_array<uint64_t>(words);
  return instruction;
}

Instruction& Shader::copy(const Instruction& original) {
  Instruction& twin = create(original.op, original.sources.size(), original.bits, original.components);
  twin.marks = original.marks;
  twin.line = original.line;
  std::ranges::copy(original.sources, twin.sources.begin());
  std::ranges::copy(original.data.first(twin.data.size()), twin.data.begin());
  return twin;
}

void Shader::set_number(Instruction& value, uint32_t number) {
  // Taking back the number that `create` gave keeps the next ones low.
  if (value.number + 1 == next_number_ && value.id.index() + 1 == id_count_) --next_number_;
  value.number = number;
  next_number_ = std::max(next_number_, number + 1);
}

std::string_view Shader::name_of(const Instruction& value) const {
  return value.id.index() < names_.size() ? names_[value.id] : "";
}

void Shader::set_name(const Instruction& value, std::string_view name) {
  if (value.id.index() >= names_.size()) names_.resize(id_count_);
  names_[value.id] = intern(name);
}

std::string_view Shader::intern(std::string_view text) const {
  const std::span<char> room = arena_->make_array<char>(text.size());
  std::ranges::copy(text, room.begin());
  return {room.data(), room.size()};
}

void Shader::copy_from(const Shader& original) {
  line = original.line;
  has_divergence = original.has_divergence;
  constant_data_offset = original.constant_data_offset;
  for (const HeaderField& field : original.header)
    header.push_back({intern(field.key), intern(field.value)});
  for (const std::string_view variable : original.variables)
    variables.push_back(intern(variable));

  IdVector<ValueId, Instruction*> copies(original.id_count());
  body.reserve(original.body.size());
  for (const Instruction* instruction : original.body) {
    Instruction& twin = copy(*instruction);
    twin.number = instruction->number;
    if (const std::string_view label = original.name_of(*instruction); !label.empty()) set_name(twin, label);
    copies[instruction->id] = body.emplace_back(&twin);
  }
  for (const Instruction* instruction : body)
    for (Source& source : instruction->sources)
      source.value = copies[source->id];
  next_number_ = original.next_number_;
  for (const Shader& function : original.functions)
    add_function(function.name).copy_from(function);
}

std::optional<unsigned> Module::find_argument(Role role) const {
  const auto found = std::ranges::find(arguments, role, &Argument::role);
  if (found == arguments.end()) return std::nullopt;
  return static_cast<unsigned>(found - arguments.begin());
}

std::unique_ptr<Input> Module::clone() const {
  auto twin = std::make_unique<Module>();
  twin->arguments = arguments;
  for (const Shader& original : shaders)
    twin->add_shader(original.stage).copy_from(original);
  return twin;
}

Module* module_of(Program& program) { return dynamic_cast<Module*>(program.input.get()); }

const Module* module_of(const Program& program) { return dynamic_cast<const Module*>(program.input.get()); }

std::span<Shader> shaders_of(Program& program) {
  Module* module = module_of(program);
  return module ? std::span(module->shaders) : std::span<Shader>();
}

}  // namespace aco::nir
