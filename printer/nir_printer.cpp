#include "printer/nir_printer.h"

#include <algorithm>
#include <unordered_set>

#include "compiler/ir/names.h"
#include "compiler/nir/sources.h"
#include "compiler/nir/structure.h"
#include "compiler/syntax/nir_indices.h"
#include "compiler/syntax/nir_keywords.h"
#include "printer/directives.h"
#include "printer/nir_constants.h"

namespace aco::nir {
namespace {

size_t count_digits(uint32_t number) {
  size_t digits = 1;
  for (; number > 9; number /= 10)
    ++digits;
  return digits;
}

class BodyPrinter {
public:
  BodyPrinter(std::string& text, const Shader& shader, std::span<const std::string> function_names, Arena& scratch)
      : text_(text),
        shader_(shader),
        function_names_(function_names),
        structure_(shader, scratch),
        constants_(shader, scratch),
        names_(scratch, shader.id_count()) {
    choose_labels();
  }

  void print() {
    for (size_t index = 0; index < structure_.block_count(); ++index) {
      if (const Instruction* marker = structure_[BlockId(index)].marker) print_marker(*marker);
      print_block(BlockId(index));
    }
    append_number(start_line() += "block b", static_cast<int64_t>(structure_.block_count()));
    text_ += ":\n";
  }

  void print_alone(const Instruction& instruction) {
    if (instruction.is_marker()) return print_marker(instruction);
    if (instruction.has_result()) print_result(instruction);
    print_operation(instruction, structure_.block_of(instruction));
  }

private:
  static constexpr size_t mark_width = 4;
  static constexpr size_t size_width = 6;

  /// Passes may give two values one name. Only the first keeps it.
  void choose_labels() {
    std::unordered_set<std::string_view> taken;
    for (const Instruction* value : shader_.body) {
      if (!value->has_result()) continue;
      const std::string_view name = shader_.name_of(*value);
      if (!name.empty() && taken.insert(name).second) names_[value->id] = name;
      constexpr size_t widest_aligned = 24;
      // Mesa leaves room for the next number.
      const size_t width = names_[value->id].empty() ? count_digits(value->number + 1) : name.size();
      label_width_ = std::max(label_width_, std::min(width, widest_aligned));
    }
  }

  size_t label_length(const Instruction& value) const {
    return names_[value.id].empty() ? count_digits(value.number) : names_[value.id].size();
  }

  /// Indentation stops growing, so that the text stays in proportion to the shader.
  std::string& start_line() {
    constexpr size_t deepest = 64;
    return text_.append(4 * std::min(depth_, deepest), ' ');
  }

  void pad(size_t used, size_t width) { text_.append(width - std::min(used, width), ' '); }

  void print_mark(bool is_divergent) {
    if (shader_.has_divergence) text_ += is_divergent ? "div " : "con ";
  }

  void print_brace(std::string_view hint) {
    if (!hint.empty()) text_.append("  // ").append(hint);
    text_ += " {\n";
  }

  void print_marker(const Instruction& marker) {
    const bool closes = !marker.is(Op::begin_if) && !marker.is(Op::begin_loop);
    depth_ -= closes;
    start_line();
    if (marker.is(Op::begin_if)) {
      text_ += "if ";
      print_source(*marker.sources[0]);
      print_brace(keywords::if_controls[marker.get(Index::control)]);
    } else if (marker.is(Op::begin_loop)) {
      print_mark(marker.is_divergent());
      text_ += "loop";
      print_brace(keywords::loop_controls[marker.get(Index::control)]);
    } else {
      text_ += marker.is(Op::begin_else) ? "} else {\n" : "}\n";
    }
    depth_ += !closes || marker.is(Op::begin_else);
  }

  void print_edges(std::string_view title, std::span<const BlockId> blocks) {
    text_ += title;
    for (const BlockId block : blocks)
      if (block) append_number(text_ += " b", block.index());
  }

  /// An empty block closes the text, as the one successor of the last.
  void print_successors(std::string_view title, BlockId block) {
    const BlockId end[] = {BlockId(structure_.block_count())};
    const std::span<const BlockId> succs = structure_[block].succs;
    print_edges(title, succs[0] ? succs : end);
    text_ += '\n';
  }

  void print_block(BlockId id) {
    const Structure::Block& block = structure_[id];
    const std::span<Instruction* const> instructions = structure_.instructions(id);
    start_line();
    print_mark(block.marker && block.marker->has(Mark::DivergentBlock));
    const size_t start = text_.size();
    append_number(text_ += "block b", id.index());
    text_ += ':';
    if (instructions.empty()) {
      print_edges("  // preds:", block.preds);
      return print_successors(", succs:", id);
    }

    const bool has_results = std::ranges::any_of(instructions, &Instruction::has_result);
    const size_t result_width = (shader_.has_divergence ? mark_width : 0) + size_width + label_width_ + 4;
    const size_t column = has_results ? result_width : 0;
    pad(text_.size() - start, column);
    print_edges("// preds:", block.preds);
    text_ += '\n';
    for (const Instruction* instruction : instructions) {
      start_line();
      if (instruction->has_result())
        print_result(*instruction);
      else
        pad(0, column);
      print_operation(*instruction, id);
      text_ += '\n';
    }
    start_line().append(column, ' ');
    print_successors("// succs:", id);
  }

  void print_label(const Instruction& value) {
    text_ += '%';
    if (names_[value.id].empty())
      append_number(text_, value.number);
    else
      text_ += names_[value.id];
  }

  void print_result(const Instruction& value) {
    print_mark(value.is_divergent());
    const size_t start = text_.size();
    append_number(text_, value.bits);
    if (value.components > 1) append_number(text_ += 'x', value.components);
    pad(text_.size() - start + std::min(label_length(value), label_width_), size_width + label_width_);
    print_label(value);
    text_ += " = ";
  }

  void print_source(const Instruction& value, BaseType type = BaseType::Untyped) {
    print_label(value);
    if (value.is(Op::load_const)) constants_.print_use(text_ += ' ', value, type);
  }

  void print_operation(const Instruction& instruction, BlockId block) {
    if (instruction.family() == Family::Alu) return print_alu(instruction);
    if (instruction.family() == Family::Texture) return print_texture(instruction);
    if (instruction.info().is_intrinsic()) return print_intrinsic(instruction);
    if (instruction.is(Op::phi)) return print_phi(instruction, structure_[block].preds);
    if (instruction.is(Op::load_const)) return constants_.print_definition(text_ += "load_const ", instruction);
    text_ += instruction.is(Op::jump_break) ? "break" : instruction.is(Op::jump_continue) ? "continue" : "undefined";
  }

  void print_alu(const Instruction& instruction) {
    text_ += instruction.name();
    for (const keywords::Suffix& suffix : keywords::suffixes)
      if (instruction.has(suffix.mark)) text_ += suffix.text;
    for (size_t position = 0; position < instruction.sources.size(); ++position) {
      const Source& source = instruction.sources[position];
      text_ += position ? ", " : " ";
      print_source(*source, instruction.info().source(position).base);
      const unsigned count = instruction.components_read(position);
      if (count != source->components || !source.swizzle.is_identity(count)) print_swizzle(source, count);
    }
  }

  void print_swizzle(const Source& source, unsigned count) {
    unsigned reach = source->components;
    for (unsigned position = 0; position < count; ++position)
      reach = std::max(reach, source.swizzle[position] + 1);
    text_ += '.';
    for (unsigned position = 0; position < count; ++position)
      text_ += keywords::component_letters(reach)[source.swizzle[position]];
  }

  void print_phi(const Instruction& phi, std::span<const BlockId> preds) {
    text_ += "phi";
    for (size_t position = 0; position < phi.sources.size(); ++position) {
      text_ += position ? ", " : " ";
      if (preds.size() == phi.sources.size()) {
        append_number(text_ += 'b', preds[position].index());
        text_ += ": ";
      }
      print_source(*phi.sources[position]);
    }
  }

  void print_intrinsic(const Instruction& instruction) {
    text_.append("@").append(instruction.name());
    const bool names_callee = instruction.is(Op::call) && instruction.get(Index::base) < function_names_.size();
    if (names_callee) text_.append(" ").append(function_names_[instruction.get(Index::base)]);
    for (const Source& source : instruction.sources) {
      text_ += &source == instruction.sources.data() ? " (" : ", ";
      print_source(*source);
    }
    if (!instruction.sources.empty()) text_ += ')';
    if (names_callee) return;
    const std::span<const Index> indices = instruction.info().indices();
    for (const Index index : indices)
      append_index(text_ += index == indices.front() ? " (" : ", ", instruction, index, shader_.stage);
    if (!indices.empty()) text_ += ')';
  }

  void print_texture(const Instruction& texture) {
    append_index_value(text_ += '(', texture, Index::dest_type, shader_.stage);
    text_.append(")").append(texture.name()).append(" ");
    for (size_t position = 0; position < texture.sources.size(); ++position) {
      print_source(*texture.sources[position], type_of_source(texture.op, texture.role_of(position)));
      text_.append(" (").append(keywords::texture_roles[static_cast<unsigned>(texture.role_of(position))]) += "), ";
    }
    if (texture.get(Index::implicit_lod)) text_ += "implicit lod, ";
    if (texture.is(Op::tg4) || texture.get(Index::component)) {
      append_number(text_, texture.get(Index::component));
      text_ += " (gather_component), ";
    }
    append_number(text_, texture.get(Index::texture_index));
    text_ += " (texture)";
    if (takes_sampler(texture.op) || texture.name().ends_with("_amd") || texture.get(Index::sampler_index)) {
      append_number(text_ += ", ", texture.get(Index::sampler_index));
      text_ += " (sampler)";
    }
    const auto access = texture.get<AccessFlags>(Index::access);
    if (access == Access::NonUniform) text_ += ", texture non-uniform";
    if (texture.get(Index::is_sparse)) text_ += ", sparse";
    print_texture_additions(texture);
  }

  /// What Mesa's text lacks.
  void print_texture_additions(const Instruction& texture) {
    if (!texture.get<AccessFlags>(Index::access).without(Access::NonUniform).empty())
      append_index(text_ += ", ", texture, Index::access, shader_.stage);
    if (texture.get(Index::backend_flags)) append_index(text_ += ", ", texture, Index::backend_flags, shader_.stage);
    if (texture.get(Index::is_shadow) && !texture.source_for(TextureRole::Comparator)) text_ += ", shadow";
    const bool has_dimension = texture.get<SamplerDim>(Index::image_dim) != SamplerDim::Unknown;
    if (has_dimension) append_index_value(text_ += ", ", texture, Index::image_dim, shader_.stage);
    if (texture.get(Index::image_array)) text_ += has_dimension ? " array" : ", array";
  }

  std::string& text_;
  const Shader& shader_;
  std::span<const std::string> function_names_;
  Structure structure_;
  ConstantPrinter constants_;
  IdTable<ValueId, std::string_view> names_;
  size_t label_width_ = 1;
  size_t depth_ = 1;
};

void print_argument(std::string& text, const Argument& argument, size_t position) {
  const size_t start = text.size();
  append_name(text += "decl_arg ", argument.reg_class);
  if (argument.reg)
    append_name(text += ' ', RegRange{argument.reg, argument.reg_class.bytes()});
  else
    text += " off";
  if (argument.role != Role::none) text.append(" ").append(keywords::roles[static_cast<unsigned>(argument.role)]);
  constexpr size_t comment_column = 44;
  text.resize(std::max(text.size(), start + comment_column), ' ');
  text += fmt::format(" // base={}\n", position);
}

void print_shader(std::string& text, const Shader& shader, Arena& scratch) {
  const std::string_view kind = shader.field("shader");
  text.append("shader: ").append(kind.empty() ? keywords::stages[static_cast<unsigned>(shader.stage)] : kind) += '\n';
  for (const HeaderField& field : shader.header)
    if (field.key != "shader") text.append(field.key).append(": ").append(field.value) += '\n';
  for (const std::string_view variable : shader.variables)
    text.append("decl_var ").append(variable) += '\n';
  text += "decl_function main () (entrypoint)\n\n";
  const std::vector<std::string> names = spell_function_names(shader);
  for (size_t position = 0; position < names.size(); ++position) {
    text.append("function ").append(names[position]) += " {\n";
    BodyPrinter(text, shader.functions[position], names, scratch).print();
    text += "}\n\n";
  }
  text += "impl main {\n";
  BodyPrinter(text, shader, names, scratch).print();
  text += "}\n";
}

}  // namespace
}  // namespace aco::nir

namespace aco {

std::vector<std::string> spell_function_names(const nir::Shader& shader) {
  std::vector<std::string> names;
  std::unordered_set<std::string> taken;
  for (const nir::Shader& function : shader.functions) {
    std::string name(function.name.begin(), std::ranges::find_if_not(function.name, is_word_character));
    if (name.empty() || is_digit(name[0])) name.insert(name.begin(), 'f');
    while (!taken.insert(name).second)
      name += fmt::format("_{}", names.size());
    names.push_back(std::move(name));
  }
  return names;
}

std::vector<std::string> spell_body(const nir::Shader& shader, std::span<const std::string> function_names) {
  std::string text;
  Arena scratch;
  nir::BodyPrinter printer(text, shader, function_names, scratch);
  std::vector<std::string> lines;
  for (const nir::Instruction* instruction : shader.body) {
    text.clear();
    printer.print_alone(*instruction);
    lines.emplace_back(text, text.find_first_not_of(' '));
    if (text.ends_with('\n')) lines.back().pop_back();
  }
  return lines;
}

void print_nir(std::string& text, const Program& program) {
  const nir::Module& module = *nir::module_of(program);
  print_directives(text, program);
  for (size_t position = 0; position < module.arguments.size(); ++position)
    nir::print_argument(text, module.arguments[position], position);
  Arena scratch;
  for (const nir::Shader& shader : module.shaders)
    nir::print_shader(text += '\n', shader, scratch);
  print_constant_data(text, program.constant_data);
}

}  // namespace aco
