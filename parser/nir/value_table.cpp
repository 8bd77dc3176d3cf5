#include "parser/nir/value_table.h"

#include <algorithm>

#include "compiler/support/spelling.h"

namespace aco::nir {
namespace {

/// Any other label is a name, so that no two spell the same number.
std::optional<uint32_t> number_of(std::string_view label) {
  constexpr size_t most_digits = 9;
  if (label.size() > most_digits || (label.size() > 1 && label[0] == '0')) return std::nullopt;
  uint32_t number = 0;
  for (const char digit : label) {
    if (!is_digit(digit)) return std::nullopt;
    number = 10 * number + (digit - '0');
  }
  return number;
}

}  // namespace

ValueTable::Entry ValueTable::entry_of(std::string_view label) const {
  if (const std::optional<uint32_t> number = number_of(label); number && *number < dense_limit_)
    return *number < numbered_.size() ? numbered_[*number] : Entry();
  const auto found = named_.find(label);
  return found == named_.end() ? Entry() : found->second;
}

void ValueTable::define(std::string_view label, Instruction* value, Location place, Diagnostics& diagnostics) {
  const std::optional<uint32_t> number = number_of(label);
  if (!number && is_digit(label[0])) {
    diagnostics.error(place, "a value has a name that starts with a letter, or a number of up to nine digits");
    value = nullptr;
  }
  const bool is_dense = number && *number < dense_limit_;
  if (is_dense && *number >= numbered_.size()) numbered_.resize(2 * *number + 64);
  Entry& entry = is_dense ? numbered_[*number] : named_[label];
  const NamedArgument* argument = number ? nullptr : declarations_.find(label);
  if (entry.line || argument) {
    diagnostics.error(place, "%{} is already defined", label);
    diagnostics.note({argument ? argument->line : entry.line}, "it is defined here").at(fmt::format("%{}", label));
    return;
  }
  entry = {value, place.line};
  if (!value) return;
  if (!number) return shader_.set_name(*value, label);
  shader_.set_number(*value, *number);
  if (value->id.index() >= has_number_.size()) has_number_.resize(2 * shader_.id_count() + 64);
  has_number_[value->id] = true;
  next_number_ = std::max(next_number_, *number + 1);
}

Instruction* ValueTable::find(std::string_view label) {
  if (const Entry entry = entry_of(label); entry.line) return entry.value;
  const NamedArgument* argument = declarations_.find(label);
  if (!argument) return nullptr;
  Builder builder(shader_, argument_loads_);
  const size_t first = argument_loads_.size();
  Instruction& value = declarations_.load(*argument, builder);
  const bool is_divergent = argument_loads_[first]->is(Op::load_vector_arg_amd);
  for (Instruction* step : std::span(argument_loads_).subspan(first))
    step->marks.set(Mark::Divergent, is_divergent && !step->is(Op::load_const));
  shader_.set_name(value, label);
  named_[label] = {&value, argument->line};
  return &value;
}

void ValueTable::report_missing(std::string_view label, Location place, Diagnostics& diagnostics) const {
  if (entry_of(label).line) return;
  const std::string misspelt = fmt::format("%{}", label);
  NearestName nearest(misspelt);
  if (!number_of(label)) {
    for (const NamedArgument& argument : declarations_.named())
      nearest.consider(fmt::format("%{}", argument.label));
    for (const Instruction* value : shader_.body)
      if (const std::string_view name = shader_.name_of(*value); !name.empty())
        nearest.consider(fmt::format("%{}", name));
  }
  diagnostics.error(place, "{} is not defined{}", misspelt, nearest.suggestion());
}

void ValueTable::finish() {
  shader_.body.insert(shader_.body.begin(), argument_loads_.begin(), argument_loads_.end());
  has_number_.resize(shader_.id_count());
  // Named values come last, so that the numbers that are printed have no gaps.
  for (const bool is_named : {false, true})
    for (Instruction* value : shader_.body)
      if (value->has_result() && !has_number_[value->id] && shader_.name_of(*value).empty() != is_named)
        shader_.set_number(*value, next_number_++);
}

}  // namespace aco::nir
