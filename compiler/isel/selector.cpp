#include "compiler/isel/selector.h"

#include <algorithm>
#include <bit>

namespace aco::isel {
namespace {

constexpr std::string_view role_names[] = {
    "none",
#define ROLE(name, ...) #name,
#include "compiler/nir/roles.def"
#undef ROLE
};

/// NIR's float controls open with three bits each, for f16, f32 and f64, that preserve zeros' signs, infinities and
/// NaN.
Flags<DefinitionFlag> preserved_by(uint32_t controls, unsigned bits) {
  if (bits < 16) return {};
  controls >>= std::countr_zero(bits / 16);
  Flags<DefinitionFlag> flags;
  flags.set(DefinitionFlag::PreserveSignedZero, controls & 1);
  flags.set(DefinitionFlag::PreserveInfinity, controls >> 3 & 1);
  flags.set(DefinitionFlag::PreserveNan, controls >> 6 & 1);
  return flags;
}

}  // namespace

Selector::Selector(Program& program, const nir::Module& module, PassContext& context)
    : Emitter(program, context),
      module_(module),
      arguments_(context.scratch.make_array<Operand>(module.arguments.size())),
      outputs_(context.scratch) {}

void Selector::start_shader(const nir::Shader& shader) {
  shader_ = &shader;
  structure_.emplace(shader, scratch());
  banks_.emplace(shader, *structure_, target(), scratch());
  ranges_.reset();
  quads_ = Quads(scratch());
  values_ = {scratch(), shader.id_count()};
  stored_arguments_ = scratch().make_array(arguments_.size(), false);
  float_controls_ = static_cast<uint32_t>(shader.number_field("float_controls_execution_mode"));
}

void Selector::start_instruction(const nir::Instruction& instruction) {
  set_line(instruction.line);
  Flags<DefinitionFlag> flags;
  flags.set(DefinitionFlag::Precise, instruction.has(nir::Mark::Exact));
  if (float_controls_ != 0 && instruction.family() == nir::Family::Alu) {
    if (instruction.info().result.base == nir::BaseType::Float)
      flags |= preserved_by(float_controls_, instruction.bits);
    if (instruction.info().source(0).base == nir::BaseType::Float)
      flags |= preserved_by(float_controls_, instruction.sources[0]->bits);
  }
  set_result_flags(flags);
}

// ---- Reading values ----

RegClass Selector::class_of(const nir::Instruction& value) const {
  if (value.bits == 1) return is_scalar(value) ? rc::s1 : lane_mask();
  return is_scalar(value) ? rc::s1.resized(value.bytes()) : RegClass::vgpr_bytes(value.bytes());
}

Operand Selector::component(nir::Source source) {
  const Value& value = values_[source->id];
  const unsigned index = source.swizzle[0];
  return value.components ? value.components[index] : split(value.whole, source->bits / 8)[index];
}

Operand Selector::gather(nir::Source source, unsigned count, bool in_vgprs) {
  const std::span<Operand> components = scratch().make_array<Operand>(count);
  for (unsigned i = 0; i < count; ++i)
    components[i] = get(source.component(i));
  return join(components, source->bits / 8, in_vgprs || std::ranges::any_of(components, &Operand::is_vgpr));
}

Operand Selector::get(nir::Source source, unsigned count) {
  if (count == 1) return get(source);
  if (count != source->components || !source.swizzle.is_identity(count)) return gather(source, count, false);
  Value& value = values_[source->id];
  if (value.components && (value.scope == Value::none || !is_open(value.scope))) {
    value.whole = gather(source, count, false);
    value.scope = scope();
  }
  return value.whole;
}

Operand Selector::vgprs(nir::Source source, unsigned count) {
  const Value& value = values_[source->id];
  if (count > 1 && value.components && is_scalar(*source)) return gather(source, count, true);
  return in_vgprs(get(source, count), count * source->bits / 8);
}

Operand Selector::mask(nir::Source source) {
  const Operand operand = get(source);
  return values_[source->id].masks >> source.swizzle[0] & 1 ? operand : mask_of_bit(operand);
}

Operand Selector::bit(nir::Source source) {
  const Operand operand = get(source);
  if (!operand.is_value()) return Operand::constant(operand.is_constant() && operand.bits() != 0);
  return values_[source->id].masks >> source.swizzle[0] & 1 ? active_part(operand).flag() : operand;
}

uint32_t Selector::upper_bound(nir::Source source) {
  if (!ranges_) ranges_.emplace(program(), *shader_, scratch());
  return ranges_->upper_bound(source);
}

// ---- Defining values ----

void Selector::fit_to_bank(const nir::Instruction& instruction, Operand& operand, unsigned bytes) {
  if (operand.is_vgpr() && is_scalar(instruction))
    operand = in_sgprs(in_vgprs(operand, round_up(bytes, 4)));
  else if (operand.bytes() <= bytes)
    return;
  else if (operand.is_vgpr())
    operand = in_vgprs(operand, bytes);
  else if (operand.is_sgpr() && operand.bytes() >= bytes + 4)
    operand = concatenate(split(operand, 4).first(divide_rounding_up(bytes, 4)));
  else if (operand.is_constant() && std::has_single_bit(bytes))
    operand = Operand::constant(target(), operand.bits64(), bytes);
}

void Selector::pass_name_on(const nir::Instruction& instruction, const Operand& operand) {
  const std::string_view name = shader_->name_of(instruction);
  if (!name.empty() && operand.is_temp() && program().name_of(operand.temp()).empty())
    program().set_name(operand.temp(), program().intern(name));
}

void Selector::define(const nir::Instruction& instruction, Operand whole) {
  Operand& kept = values_[instruction.id].whole = whole;
  fit_to_bank(instruction, kept, instruction.bytes());
  pass_name_on(instruction, kept);
  // Split at once, a vector's unused components die here and the others need not stay together.
  if (instruction.components > 1 && (kept.is_vgpr() || banks_->is_read_by_alu(instruction)))
    split(kept, instruction.bits / 8);
}

void Selector::define_components(const nir::Instruction& instruction, std::span<const Operand> components) {
  if (instruction.components == 1) return define(instruction, components[0]);
  const std::span<Operand> kept = scratch().make_array<Operand>(instruction.components);
  for (size_t i = 0; i < kept.size(); ++i) {
    kept[i] = components[i];
    fit_to_bank(instruction, kept[i], instruction.bits / 8);
  }
  values_[instruction.id].components = kept.data();
  if (banks_->is_read_whole_elsewhere(instruction)) whole(const_cast<nir::Instruction&>(instruction));
}

Operand& Selector::boolean_slot(const nir::Instruction& instruction, unsigned component, bool is_mask) {
  Value& value = values_[instruction.id];
  value.masks |= is_mask << component;
  if (instruction.components == 1) return value.whole;
  if (!value.components) value.components = scratch().make_array<Operand>(instruction.components).data();
  return value.components[component];
}

void Selector::define_mask(const nir::Instruction& instruction, Operand mask, unsigned component) {
  if (mask.is_value() && is_scalar(instruction)) return define_bit(instruction, active_part(mask).flag(), component);
  boolean_slot(instruction, component, true) = mask;
  pass_name_on(instruction, mask);
}

void Selector::define_bit(const nir::Instruction& instruction, Operand bit, unsigned component) {
  boolean_slot(instruction, component, false) = bit;
  pass_name_on(instruction, bit);
}

void Selector::define_undefined(const nir::Instruction& instruction) {
  const Operand component = Operand::undefined(RegClass::vgpr_bytes(divide_rounding_up(instruction.bits, 8)));
  Value& value = values_[instruction.id];
  value = {component};
  if (instruction.components > 1) value.components = scratch().make_array(instruction.components, component).data();
}

Operand Selector::argument(nir::Role role, const nir::Instruction& reader) {
  const std::optional<unsigned> position = module_.find_argument(role);
  if (position && module_.arguments[*position].reg) return arguments_[*position];
  error(reader, "'{}' needs the argument '{}', which the shader does not have", reader.name(),
        role_names[static_cast<unsigned>(role)]);
  return Operand::undefined(rc::s1);
}

}  // namespace aco::isel
