// The edits of what surrounds a shader's code: marks, header lines and arguments.
#include <algorithm>

#include "bench/reduce/nir/bodies.h"
#include "bench/reduce/nir/edits.h"
#include "compiler/nir/mali/mali.h"
#include "compiler/nir/module.h"

namespace aco::reduce {
namespace {

using nir::Mark;
using nir::Op;

template <typename Visit>
void for_each_instruction(const Program& program, Visit visit) {
  for (const nir::Shader* shader : bodies_of(program))
    for (nir::Instruction* instruction : shader->body)
      visit(*instruction);
}

bool drop_divergence(Program& program, Chunk /*chunk*/, unsigned /*way*/) {
  for (nir::Shader* shader : bodies_of(program))
    shader->has_divergence = false;
  return true;
}

constexpr Flags<Mark> modifiers = {Mark::Exact, Mark::NoSignedWrap, Mark::NoUnsignedWrap};

std::vector<nir::Instruction*> find_modified(const Program& program) {
  std::vector<nir::Instruction*> found;
  for_each_instruction(program, [&](nir::Instruction& instruction) {
    if (instruction.marks.has_any(modifiers)) found.push_back(&instruction);
  });
  return found;
}

bool drop_modifiers(Program& program, Chunk chunk, unsigned /*way*/) {
  const std::vector<nir::Instruction*> modified = find_modified(program);
  for (nir::Instruction* instruction : chunk.of(modified))
    instruction->marks.set(modifiers, false);
  return true;
}

/// Whether any operation has such a word in its name.
bool mentions(const Program& program, std::string_view word) {
  bool is_found = false;
  for_each_instruction(
      program, [&](const nir::Instruction& each) { is_found |= each.name().find(word) != std::string_view::npos; });
  return is_found;
}

/// Memory stays while it is accessed, since what lies beyond its end has no meaning.
constexpr void (*directives[])(Program&) = {
    [](Program& program) { program.info.lds_bytes *= mentions(program, "shared"); },
    [](Program& program) { program.info.scratch_bytes *= mentions(program, "scratch"); },
    [](Program& program) {
      program.constant_data.resize(mentions(program, "load_constant") ? program.constant_data.size() : 0);
    },
    [](Program& program) { std::ranges::fill(program.info.workgroup, 0); },
    [](Program& program) { program.info.float_mode = {}; },
    [](Program& program) { program.info.max_sgprs = program.info.max_vgprs = 0; },
    [](Program& program) { program.info.pixel_inputs = 0; },
    [](Program& program) { program.info.pixel_input_enables = 0; },
    [](Program& program) { program.info.wgp_mode = false; },
    [](Program& program) { program.info.needs_wqm = false; },
};

size_t count_header_lines(const Program& program) {
  size_t count = std::size(directives);
  for (const nir::Shader& shader : nir::module_of(program)->shaders)
    count += shader.header.size() + shader.variables.size();
  return count;
}

/// The directives come first, and so are tried last: a line of a header would bring its directive back.
bool drop_header_lines(Program& program, Chunk chunk, unsigned /*way*/) {
  size_t place = 0;
  for (const auto drop : directives)
    if (chunk.contains(place++)) drop(program);
  const auto is_chosen = [&](const auto& /*line*/) { return chunk.contains(place++); };
  for (nir::Shader& shader : nir::shaders_of(program)) {
    // The name of the pipeline says whose pass `.after` means.
    std::erase_if(shader.header, [&](const nir::HeaderField& field) {
      return is_chosen(field) && field.key != nir::mali::pipeline_field.key;
    });
    std::erase_if(shader.variables, is_chosen);
  }
  return true;
}

bool names_argument(const nir::Instruction& instruction) {
  return instruction.is(Op::load_scalar_arg_amd) || instruction.is(Op::load_vector_arg_amd) ||
         instruction.is(Op::store_scalar_arg_amd) || instruction.is(Op::store_vector_arg_amd);
}

bool drop_arguments(Program& program, Chunk chunk, unsigned /*way*/) {
  bool is_in_use = false;
  for_each_instruction(program, [&](nir::Instruction& instruction) {
    if (!names_argument(instruction)) return;
    const uint32_t position = instruction.get(nir::Index::base);
    is_in_use |= chunk.contains(position);
    if (position >= chunk.end)
      instruction.set(nir::Index::base, static_cast<uint32_t>(position - (chunk.end - chunk.begin)));
  });
  std::vector<nir::Argument>& arguments = nir::module_of(program)->arguments;
  arguments.erase(arguments.begin() + chunk.begin, arguments.begin() + chunk.end);
  return !is_in_use;
}

}  // namespace

const Edit clear_nir_divergence{"marks", [](const Program&) { return size_t{1}; }, drop_divergence};
const Edit clear_nir_modifiers{"modifiers", [](const Program& program) { return find_modified(program).size(); },
                               drop_modifiers};
const Edit clear_nir_header{"header", count_header_lines, drop_header_lines};
const Edit remove_nir_arguments{
    "arguments", [](const Program& program) { return nir::module_of(program)->arguments.size(); }, drop_arguments};

}  // namespace aco::reduce
