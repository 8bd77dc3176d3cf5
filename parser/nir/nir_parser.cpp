// Reads what surrounds the bodies: directives, arguments, headers, variables and constant data. Then it infers what
// the text leaves out.
#include "parser/nir/nir_parser.h"

#include <algorithm>
#include <bit>

#include "compiler/nir/abi/interface.h"
#include "compiler/nir/abi/stages.h"
#include "compiler/support/spelling.h"
#include "compiler/syntax/keywords.h"
#include "compiler/syntax/nir_keywords.h"
#include "parser/directives.h"
#include "parser/nir/arguments.h"
#include "parser/nir/body_parser.h"
#include "parser/nir/header.h"
#include "parser/nir/next_dump.h"
#include "parser/nir/texture_shapes.h"

namespace aco::nir {
namespace {

bool at_field(const Cursor& cursor) {
  const std::string_view word = cursor.peek_word();
  return !word.empty() && is_letter(word[0]) && cursor.peek(word.size()) == ':';
}

/// A quick test, which nearly all lines of a dump pass.
bool at_instruction(const Cursor& cursor) {
  return cursor.peek() == '@' || is_digit(cursor.peek()) || cursor.at("div ") || cursor.at("con ");
}

/// Lines of Mesa's that say nothing that is needed.
bool at_filler(Cursor cursor) {
  return cursor.accept("decl_function ") || cursor.accept("Unhandled stage ") || cursor.accept("ray queries: ");
}

std::string_view without_comment(std::string_view text) { return trim(before_comment(text)); }

/// A header may have any fields, so a slip in one that counts would go unnoticed.
void warn_if_misspelt(std::string_view key, Location place, Diagnostics& diagnostics) {
  constexpr std::string_view keys[] = {"shader",
                                       "next_stage",
                                       "workgroup_size",
                                       "shared_size",
                                       "scratch",
                                       "constants",
                                       "tcs_vertices_out",
                                       "float_controls_execution_mode",
                                       "hardware_io",
                                       "instance_rate_inputs",
                                       "export_primitive_id",
                                       "clip_distance_array_size",
                                       "cull_distance_array_size",
                                       "patch_control_points",
                                       "patches_per_workgroup",
                                       "primitives_per_workgroup",
                                       "input_primitive",
                                       "output_primitive",
                                       "invocations",
                                       "color_formats",
                                       "uses_sample_shading"};
  if (std::ranges::find(keys, key) != std::end(keys) || key.ends_with("vertices_out") || key == "subgroup_size") return;
  NearestName nearest(key);
  for (const std::string_view known : keys)
    nearest.consider(known);
  if (const std::string suggestion = nearest.suggestion(); !suggestion.empty())
    diagnostics.warning(place, "the field '{}' has no meaning{}", key, suggestion);
}

/// Mesa gives a number there.
void check_stage_name(Cursor value) {
  if (!is_digit(value.peek()) && !value.accept_one_of(aco::keywords::software_stages))
    value.one_of(keywords::stages, "stage");
}

class ModuleParser {
public:
  ModuleParser(Program& program, Module& module, Diagnostics& diagnostics)
      : program_(program), module_(module), diagnostics_(diagnostics), declarations_(module, program.target) {}

  /// `next` is the dump of ACO IR that follows Mesa's NIR, if there is one.
  void parse(std::span<const Dump> dumps, const Dump* next) {
    read_preamble(dumps.front().preamble);
    for (const Dump& dump : dumps)
      if (dump.kind == DumpKind::Bare) collect_directives(dump.excerpt);
    read_directives();
    for (const Dump& dump : dumps)
      if (!read_dump(dump)) return;
    if (module_.shaders.empty()) start_shader(first_stage(), dumps.front().excerpt.first_line);
    if (diagnostics_.has_errors()) return;

    read_fields();
    if (!header_.has_stage) derive_stages();
    std::vector<Definition> startpgm_results;
    if (next) startpgm_results = read_next_dump(*next, program_, diagnostics_);
    if (!diagnostics_.has_errors()) place_constant_data();
    if (diagnostics_.has_errors()) return;

    for (Shader& shader : module_.shaders) {
      infer_texture_shapes(shader);
      std::ranges::for_each(shader.functions, infer_texture_shapes);
    }
    if (next) program_.info.wgp_mode |= prefers_wgp_mode(program_.info, program_.target.level());
    if (next && module_.arguments.empty())
      infer_arguments(program_, startpgm_results, diagnostics_);
    else if (!next && !is_complete_)
      complete_interface(program_, diagnostics_, header_.has_hardware_stage);
    program_.info.wgp_mode &= program_.target.has(Feature::Wave32);
  }

private:
  struct Field {
    std::string_view key;
    Cursor value;
    size_t shader;
  };

  void read_preamble(Excerpt rest) {
    while (!rest.empty()) {
      Cursor cursor = rest.take_line(diagnostics_);
      if (cursor.at_end()) continue;
      if (at_known_directive(cursor))
        directives_.push_back(cursor);
      else if (cursor.accept_word("decl_arg"))
        declarations_.read_argument(cursor);
    }
  }

  /// They may stand anywhere, and the stage is needed to read a body.
  void collect_directives(Excerpt text) {
    for (const Cursor& cursor : find_directives(text, diagnostics_)) {
      directives_.push_back(cursor);
      is_complete_ |= cursor.peek() != '.';
    }
  }

  void read_directives() {
    for (Cursor cursor : directives_)
      read_directive(cursor, header_, program_.info);
  }

  /// False if it gave up.
  bool read_dump(const Dump& dump) {
    text_size_ = dump.excerpt.text.size();
    is_bare_ = dump.kind == DumpKind::Bare;
    for (Excerpt rest = dump.excerpt; !rest.empty();) {
      Cursor cursor = rest.take_indented_line(diagnostics_);
      if (cursor.at_end()) continue;
      if (is_bare_)
        read_line(cursor);
      else
        read_logged_line(cursor);
      if (diagnostics_.error_count() < max_errors) continue;
      diagnostics_.note({rest.first_line - 1, 1}, "too many errors; the rest of this program was not read");
      return false;
    }
    if (std::optional<Cursor> brace = std::exchange(doubtful_brace_, std::nullopt)) read_line(*brace);
    if (is_bare_ ? is_header_alone(dump) : !(body_ && body_->has_ended())) {
      diagnostics_.error({dump.excerpt.first_line - (!is_bare_ && !dump.lacks_title), 1},
                         "this dump is cut off before the end of its function");
      return false;
    }
    finish_shader();
    return true;
  }

  /// A log that is cut off before its first title looks like bare NIR.
  bool is_header_alone(const Dump& dump) const {
    return body_ && !body_->has_ended() && !body_->is_in_function() && module_.shaders.back().body.empty() &&
           trim(dump.excerpt.text).starts_with(nir_opening);
  }

  /// Other programs write to the same log. Mesa indents all lines of a function but the last.
  void read_logged_line(Cursor& cursor) {
    if (body_ && body_->has_ended()) return;
    if (!body_ || !body_->is_in_function()) {
      if (at_field(cursor) || cursor.at("decl_") || cursor.at("impl ")) read_line(cursor);
      return;
    }
    const bool is_stack_frame = cursor.at("at ");
    if ((cursor.location().column > 1 && !is_stack_frame) || looks_like_code(cursor)) {
      doubtful_brace_.reset();
      read_line(cursor);
    } else if (cursor.peek() == '}') {
      doubtful_brace_.emplace(cursor);
    }
  }

  /// Whether a line is surely part of a function, even if its indentation was lost.
  bool looks_like_code(Cursor cursor) const {
    if (cursor.peek() == '}') return body_->may_close_unindented();
    if (cursor.peek() == '@' || cursor.at_word("decl_var")) return true;
    if (!cursor.accept_word("div")) cursor.accept_word("con");
    cursor.skip_spaces();
    const bool is_value = is_digit(cursor.peek());
    const std::string_view word = cursor.word();
    const bool is_alone = cursor.at_end();
    if (is_value) return cursor.peek() == '%' && is_word_character(cursor.peek(1));
    if (word == "block") return cursor.peek() == 'b' && is_digit(cursor.peek(1));
    if (word == "if") return cursor.peek() == '%' || cursor.peek() == '(';
    if (word == "loop") return cursor.peek() == '{';
    return is_alone && (word == "break" || word == "continue");
  }

  void read_line(Cursor& cursor) {
    if (function_ && function_->has_ended()) finish_function();
    if (body_ && !function_ && at_instruction(cursor)) return body_->parse_line(cursor);
    if (at_directive(cursor) || at_filler(cursor)) return;
    if (cursor.accept_word("decl_arg")) return declarations_.read_argument(cursor);
    if (cursor.accept(aco::keywords::constant_data_title)) return cursor.expect_end();
    if (at_constant_row(cursor)) return read_constant_row(cursor, program_.constant_data);
    if (cursor.accept("shader:")) return read_stage(cursor);

    if (!body_) start_shader(first_stage(), cursor.location().line);
    Shader& shader = module_.shaders.back();
    if (cursor.accept_word("function"))
      start_function(cursor, shader);
    else if (function_)
      function_->parse_line(cursor);
    else if (cursor.accept_word("decl_var"))
      shader.variables.push_back(shader.intern(without_comment(cursor.rest())));
    else if (cursor.accept_word("impl"))
      body_->open_function(cursor);
    else if (at_field(cursor) && shader.body.empty() && !body_->is_in_function())
      read_field(cursor, shader);
    else
      body_->parse_line(cursor);
  }

  SoftwareStage first_stage() const {
    const unsigned stages = program_.info.software_stages.bits();
    return stages ? static_cast<SoftwareStage>(std::countr_zero(stages)) : SoftwareStage::Compute;
  }

  /// "MESA_SHADER_VERTEX" or "VS"
  void read_stage(Cursor& cursor) {
    cursor.skip_spaces();
    const std::optional<unsigned> short_name = cursor.accept_one_of(aco::keywords::software_stages);
    const unsigned kind = short_name ? *short_name : cursor.one_of(keywords::stages, "stage");
    cursor.expect_end();
    start_shader(std::min(static_cast<SoftwareStage>(kind), SoftwareStage::RayTracing), cursor.location().line);
    module_.shaders.back().set_field("shader", keywords::stages[kind]);
  }

  void start_shader(SoftwareStage stage, uint32_t line) {
    finish_shader();
    // A ray-tracing shader is followed by one for each call that it resumes from.
    if (module_.shaders.size() == 2 && stage != SoftwareStage::RayTracing)
      diagnostics_.error({line, 1}, "a program has at most two shaders, which run merged");
    Shader& shader = module_.add_shader(stage);
    shader.line = line;
    scope_ = {&shader};
    body_.emplace(shader, scope_, declarations_, program_.target, text_size_, diagnostics_);
  }

  void start_function(Cursor& cursor, Shader& shader) {
    finish_function();
    cursor.skip_spaces();
    const Location place = cursor.location();
    if (!is_letter(cursor.peek())) cursor.fail_expecting("the function's name");
    Shader& function = shader.add_function(cursor.word());
    function.line = place.line;
    if (scope_.functions.contains(function.name)) diagnostics_.error(place, "'{}' is already defined", function.name);
    // Functions may be many, so none gets a table of labels in proportion to the whole text.
    function_.emplace(function, scope_, declarations_, program_.target, 0, diagnostics_);
    function_->open_with_parameters(cursor);
  }

  void finish_function() {
    if (!function_) return;
    function_->finish();
    function_.reset();
    const std::span<const Shader> functions = scope_.shader->functions;
    scope_.functions.emplace(functions.back().name, functions.size() - 1);
  }

  void finish_shader() {
    finish_function();
    if (body_) body_->finish();
    body_.reset();
  }

  void read_field(Cursor& cursor, Shader& shader) {
    const Location place = cursor.location();
    const std::string_view key = cursor.word();
    cursor.advance();
    cursor.skip_spaces();
    shader.header.push_back({shader.intern(key), shader.intern(without_comment(cursor.rest()))});
    if (is_bare_ && !is_complete_) warn_if_misspelt(key, place, diagnostics_);
    if (is_bare_ && !is_complete_ && key == "next_stage") check_stage_name(cursor);
    fields_.push_back({key, cursor, module_.shaders.size() - 1});
  }

  /// Directives override the headers. A text that we printed has a directive for all that counts.
  void read_fields() {
    if (is_complete_ || fields_.empty()) return;
    program_.info = {};
    for (Field& field : fields_)
      read_nir_field(field.key, field.value, module_.shaders[field.shader].stage == SoftwareStage::Fragment,
                     program_.info);
    read_directives();
  }

  void derive_stages() {
    ShaderInfo& info = program_.info;
    info.software_stages = {};
    for (const Shader& shader : module_.shaders)
      info.software_stages.set(shader.stage);
    info.hardware_stage = usual_hardware_stage(info.software_stages);
  }

  /// Each shader's `constants` says how much of the data is its own. Without that, all of it is.
  void place_constant_data() {
    const size_t size = program_.constant_data.size();
    uint32_t offset = 0;
    for (Field& field : fields_) {
      if (field.key != "constants") continue;
      const Location place = field.value.location();
      module_.shaders[field.shader].constant_data_offset = offset;
      offset += round_up(read_size(field.value, field.key), 4);
      if (offset > size)
        return field.value.fail_at(place, "the text has only {} bytes of constant data, not {}", size, offset);
    }
    if (!size) return;
    for (const Shader& shader : module_.shaders) {
      const size_t own = size - std::min<size_t>(size, shader.constant_data_offset);
      bound_constant_loads(shader, own);
      for (const Shader& function : shader.functions)
        bound_constant_loads(function, own);
    }
  }

  static void bound_constant_loads(const Shader& shader, size_t size) {
    for (Instruction* load : shader.body)
      if (load->is(Op::load_constant) && load->get(Index::range) == whole_range)
        load->set(Index::range, static_cast<uint32_t>(size - std::min<size_t>(size, load->get(Index::base))));
  }

  Program& program_;
  Module& module_;
  Diagnostics& diagnostics_;
  Declarations declarations_;
  Header header_;
  std::vector<Cursor> directives_;
  std::vector<Field> fields_;
  ShaderScope scope_;
  std::optional<BodyParser> body_;
  std::optional<BodyParser> function_;
  size_t text_size_ = 0;
  bool is_bare_ = false;
  /// It was taken for a game's. If no code follows, it is the end of the function after all.
  std::optional<Cursor> doubtful_brace_;
  /// The text has the stage line, as what we print does, and so nothing is left to choose.
  bool is_complete_ = false;
};

/// What stands where a line of either IR has its operation: a word, with any `@` before it.
std::string_view operation_of(std::string_view line) {
  line = line.substr(line.rfind('{') + 1);
  if (const size_t equals = line.find('='); equals < line.find('@') && equals != std::string_view::npos)
    line.remove_prefix(equals + 1);
  line = trim(line);
  if (line.starts_with('(')) line.remove_prefix(line.find(')') + 1);
  const auto end = std::ranges::find_if(line, [](char c) { return c != '@' && !is_word_character(c); });
  return end != line.end() && *end == ':' ? "" : std::string_view(line.begin(), end);
}

}  // namespace
}  // namespace aco::nir

namespace aco {

bool is_nir(Excerpt text) {
  while (!text.empty()) {
    const std::string_view line = nir::without_comment(text.take_line());
    if (line.starts_with('.')) continue;
    if (line.starts_with("decl_") || line.starts_with("function ") || line.starts_with("impl ") ||
        line.starts_with("shader: "))
      return true;
    const std::string_view name = nir::operation_of(line);
    if (name.starts_with('@') || nir::find_op(name)) return true;
    if (find_opcode(name)) return false;
  }
  return false;
}

std::optional<Program> parse_nir(const ShaderText& shader, Target target, Diagnostics& diagnostics) {
  std::vector<Dump> dumps;
  const Dump* next = nullptr;
  for (const Dump& dump : shader.dumps) {
    if (dump.kind == DumpKind::Nir || dump.kind == DumpKind::Bare)
      dumps.push_back(dump);
    else if (!next && !dump.is_machine_code())
      next = &dump;
  }

  Program program(target);
  program.form = Form::Input;
  program.input = std::make_unique<nir::Module>();
  // Errors are counted for this program alone.
  Diagnostics own;
  if (dumps.empty())
    own.error({}, "the text has no NIR");
  else
    nir::ModuleParser(program, *nir::module_of(program), own).parse(dumps, next);
  for (const Diagnostic& message : own.messages())
    diagnostics.add(message);
  if (own.has_errors()) return std::nullopt;
  return program;
}

}  // namespace aco
