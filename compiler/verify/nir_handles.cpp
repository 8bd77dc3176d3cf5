// The rules of calls, and of the handles that stand for variables and registers.

#include "compiler/verify/nir_handles.h"

#include "compiler/verify/reporter.h"

namespace aco::nir {
namespace {

/// Whether a source is where an access to a variable takes its handle.
bool takes_variable(const Instruction& reader, size_t position) {
  return (reader.is(Op::load_local) && position == 0) || (reader.is(Op::store_local) && position == 1);
}

bool takes_register(const Instruction& reader, size_t position) {
  return (reader.is(Op::load_reg) && position == 0) || (reader.is(Op::store_reg) && position == 1);
}

bool have_one_size(const Instruction& a, const Instruction& b) {
  return a.bits == b.bits && a.components == b.components;
}

}  // namespace

void HandleChecker::check(Faults& faults) {
  const Shader& body = faults.shader();
  parameters_.emplace_back();
  for (const Instruction* instruction : body.body) {
    if (instruction->is(Op::variable)) check_variable(faults, *instruction);
    if (instruction->is(Op::load_param)) check_parameter(faults, *instruction);
    if (instruction->is(Op::call)) {
      check_call(faults, *instruction);
      continue;
    }
    for (size_t position = 0; position < instruction->sources.size(); ++position) {
      const Instruction& source = *instruction->sources[position];
      if (takes_register(*instruction, position))
        check_register(faults, *instruction, source);
      else
        check_use(faults, *instruction, source, takes_variable(*instruction, position) ? Use::Handle : Use::Value);
    }
  }
}

void HandleChecker::check_variable(Faults& faults, const Instruction& handle) {
  const uint32_t bytes = handle.get(Index::range);
  const uint32_t earlier = variable_bytes_.try_emplace(handle.get(Index::base), bytes).first->second;
  if (bytes != earlier)
    faults.fail(handle, "variable {} has {} here, but {} before", handle.get(Index::base), counted(bytes, "byte"),
                earlier);
}

void HandleChecker::check_parameter(Faults& faults, const Instruction& load) {
  if (&faults.shader() == &shader_) {
    faults.fail(load, "only a function has parameters");
    return;
  }
  const Instruction*& first = parameters_.back()[load.get(Index::base)].load;
  if (!first) first = &load;
  if (!have_one_size(load, *first))
    faults.fail(load, load, "{} and {} are one parameter, but differ in size", faults.label(load),
                faults.label(*first));
}

void HandleChecker::check_call(Faults& faults, const Instruction& call) {
  const uint32_t callee = call.get(Index::base);
  if (callee >= parameters_.size() - 1) {
    faults.fail(call, "a call must be of a function that is defined before it");
    return;
  }
  const std::string_view name = shader_.functions[callee].name;
  for (const auto& [position, parameter] : parameters_[callee]) {
    if (!parameter.load) continue;
    if (position >= call.sources.size()) {
      faults.fail(call, "'{}' reads parameter {}, but the call has {}", name, position,
                  counted(call.sources.size(), "source"));
      return;
    }
    const Instruction& argument = *call.sources[position];
    if (have_one_size(argument, *parameter.load))
      check_use(faults, call, argument, parameter.use);
    else
      faults.fail(call, argument, "{} has the size {}x{}, but '{}' takes {}x{}", faults.label(argument), argument.bits,
                  argument.components, name, parameter.load->bits, parameter.load->components);
  }
}

void HandleChecker::check_use(Faults& faults, const Instruction& reader, const Instruction& source, Use use) {
  if (use == Use::None) return;
  Use kind = source.is(Op::variable) ? Use::Handle : Use::Value;
  if (source.is(Op::load_param)) {
    Use& known = parameters_.back()[source.get(Index::base)].use;
    if (known == Use::None) known = use;
    kind = known;
  }
  const std::string_view keyword = Faults::keyword_of(reader);
  if (source.is(Op::decl_reg))
    faults.fail(reader, source, "{} is a register, but {} needs a value here", faults.label(source), keyword);
  else if (kind == Use::Handle && use == Use::Value)
    faults.fail(reader, source, "{} is a variable, but {} needs a value here", faults.label(source), keyword);
  else if (kind != use)
    faults.fail(reader, source, "{} is a value, but {} needs a variable here", faults.label(source), keyword);
}

void HandleChecker::check_register(Faults& faults, const Instruction& access, const Instruction& handle) {
  const Instruction& data = access.has_result() ? access : *access.sources[0];
  if (!handle.is(Op::decl_reg))
    faults.fail(access, handle, "{} is not the result of a decl_reg", faults.label(handle));
  else if (data.bits != handle.get(Index::bit_size) || data.components != handle.get(Index::num_components))
    faults.fail(access, data, "{} has the size {}x{}, but the register has {}x{}", faults.label(data), data.bits,
                data.components, handle.get(Index::bit_size), handle.get(Index::num_components));
}

}  // namespace aco::nir
