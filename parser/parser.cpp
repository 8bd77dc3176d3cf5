// Reads a dump line by line: directives, labels, block comments, instructions and constant data.
#include "parser/parser.h"

#include <algorithm>
#include <deque>
#include <utility>

#include "compiler/nir/abi/stages.h"
#include "compiler/support/spelling.h"
#include "compiler/syntax/keywords.h"
#include "parser/completion.h"
#include "parser/directives.h"
#include "parser/instruction_parser.h"
#include "parser/nir/header.h"
#include "parser/structure.h"
#include "parser/versions/dialect.h"

namespace aco {
namespace {

bool at_label(const Cursor& cursor) {
  if (!is_letter(cursor.peek())) return false;
  const std::string_view word = cursor.peek_word();
  return cursor.peek(word.size()) == ':' ? !is_class_name(word) : is_numbered_label(word);
}

/// ACO_DEBUG=liveinfo adds these to each block.
bool at_liveness(const Cursor& cursor) { return cursor.at("live in:") || cursor.at("demand: "); }

/// Whether a line of a log is surely part of a dump, even if its tab was lost.
bool looks_like_ir(const Cursor& cursor) {
  const std::string_view word = cursor.peek_word();
  const std::string_view rest = cursor.rest();
  return (is_class_name(word) && cursor.peek(word.size()) == ':') || is_numbered_label(word) || find_opcode(word) ||
         rest.starts_with("/* logical") || rest.starts_with(keywords::constant_data_title) ||
         rest.find(" = p_") != std::string_view::npos || rest.find(" = s_") != std::string_view::npos ||
         rest.find(" = v_") != std::string_view::npos || at_known_directive(cursor);
}

class DumpParser {
public:
  DumpParser(Program& program, const Dump& dump, MesaVersion version, Diagnostics& diagnostics)
      : program_(program),
        dump_(dump),
        version_(version),
        diagnostics_(diagnostics),
        instructions_(program, dump.excerpt.text, labels_, version) {}

  /// `constant_bytes` is how much data the shader is known to have.
  bool parse(uint32_t constant_bytes) {
    const unsigned earlier_errors = diagnostics_.error_count();
    const auto error_count = [&] { return diagnostics_.error_count() - earlier_errors; };
    read_known_directives(dump_.preamble, header_, program_.info, diagnostics_);
    for (Excerpt rest = dump_.excerpt; !rest.empty();) {
      Cursor cursor = take_line(rest);
      parse_line(cursor);
      if (error_count() < max_errors) continue;
      diagnostics_.note({rest.first_line - 1, 1}, "too many errors; the rest of this program was not read");
      return false;
    }

    if (structure_) {
      if (structure_->finish(diagnostics_)) instructions_.finish(diagnostics_);
      return !error_count();
    }
    if (!is_bare() && (is_cut_off() || (in_data_ && program_.constant_data.size() < constant_bytes))) {
      diagnostics_.error(end_of_code_, "the dump is cut off here, before the end of the program");
      return false;
    }
    if (is_bare() && (program_.blocks.empty() || ends_in_conditional_branch())) start_block(end_of_code_.line);
    instructions_.finish(diagnostics_);
    if (!labels_.resolve(program_, diagnostics_) || error_count()) return false;
    program_.link_successors();
    complete_program(program_, std::move(has_comment_), diagnostics_);
    return !error_count();
  }

private:
  static constexpr unsigned max_errors = 100;

  bool is_bare() const { return dump_.kind == DumpKind::Bare; }

  Cursor take_line(Excerpt& rest) {
    if (version_ == MesaVersion::Current) return rest.take_line(diagnostics_);
    const uint32_t number = rest.first_line;
    return {respelt_.emplace_back(respell(rest.take_line())), number, diagnostics_};
  }

  void parse_line(Cursor& cursor) {
    const std::string_view line = cursor.rest();
    if (cursor.at_end()) {
      in_code_ &= !cursor.rest().empty();
      return;
    }
    if (in_data_ && at_constant_row(cursor)) return read_constant_row(cursor, program_.constant_data);
    // Other programs write to the same log. Mesa indents instructions, and ends a dump with an empty line.
    if (!is_bare() && !(in_code_ && is_indented_instruction(line)) && !looks_like_ir(cursor)) return;
    in_code_ = true;
    end_of_code_ = cursor.location();
    end_of_code_.column += trim_end(cursor.rest()).size();

    if (!structure_ && at_short_class(cursor)) return parse_instruction(cursor);
    if (at_directive(cursor)) return read_directive(cursor, header_, program_.info);
    if (cursor.peek() == '/' && cursor.accept(keywords::constant_data_title)) {
      in_data_ = true;
      return cursor.expect_end();
    }
    if (!structure_ && is_bare() && at_structure(cursor)) start_structure(cursor);
    if (structure_ && (at_label(cursor) || cursor.peek() == '/')) return cursor.fail("{}", mixed_control_flow);
    if (structure_) return structure_->parse(cursor);
    if (cursor.peek() == '/' && cursor.accept("/*")) return read_block_comment(cursor);
    if (at_liveness(cursor)) return;
    if (at_label(cursor)) {
      labels_.define(cursor, program_);
      has_comment_.push_back(false);
      cursor.accept(':');
      if (cursor.at_end()) return;
    }
    parse_instruction(cursor);
  }

  void start_structure(Cursor& cursor) {
    if (program_.blocks.empty()) start_block(cursor.location().line);
    Block& entry = program_.blocks.front();
    Cursor place = cursor;
    if (program_.form != Form::Selected)
      place.fail("'if' and 'loop' can be used only before exec-mask; use labels and branches");
    else if (program_.blocks.size() > 1 || has_comment_.front() ||
             std::ranges::any_of(entry.instructions, is_made_by_structure))
      place.fail("{}", mixed_control_flow);
    program_.set_number(entry, 0);
    structure_.emplace(program_, instructions_);
  }

  void start_block(uint32_t line) {
    program_.add_block(unnumbered).line = line;
    has_comment_.push_back(false);
  }

  /// Whether the last block is hand-written and ends in a branch that may fall through, so that another must follow.
  bool ends_in_conditional_branch() const {
    const InstructionList& list = program_.blocks.back().instructions;
    if (has_comment_.back() || list.empty() || !list.back()->is_branch() || program_.form == Form::Hardware)
      return false;
    const Instruction& branch = *list.back();
    return !branch.is(Opcode::p_branch) && !branch.is(Opcode::s_branch) && !branch.branch().targets[1];
  }

  void parse_instruction(Cursor& cursor) {
    Instruction* instruction = instructions_.parse(cursor);
    if (!instruction) return;
    if (program_.blocks.empty() || ends_in_conditional_branch()) start_block(instruction->line());
    program_.blocks.back().instructions.push_back(instruction);
  }

  /// "/* logical preds: BB0, / linear preds: BB0, BB2, / kind: uniform, */"
  void read_block_comment(Cursor& cursor) {
    if (program_.blocks.empty() || has_comment_.back() || !program_.blocks.back().instructions.empty())
      return cursor.fail_at({cursor.location().line, 1},
                            "a block's '/* ... */' line must follow its label; comments start with ';' or '//'");
    has_comment_.back() = true;
    Block& block = program_.blocks.back();
    read_section(cursor, "logical preds:", [&] { block.logical_preds.push_back(labels_.read(cursor)); });
    cursor.expect("/");
    read_section(cursor, "linear preds:", [&] { block.linear_preds.push_back(labels_.read(cursor)); });
    cursor.expect("/");
    read_section(cursor, "kind:", [&] { block.kind.set(read_block_kind(cursor)); });
    cursor.expect("*/");
    cursor.expect_end();
  }

  template <typename ItemReader>
  static void read_section(Cursor& cursor, std::string_view title, ItemReader read_item) {
    cursor.skip_spaces();
    cursor.expect(title);
    for (cursor.skip_spaces(); is_letter(cursor.peek()); cursor.accept_comma())
      read_item();
  }

  static BlockKind read_block_kind(Cursor& cursor) {
    for (const std::string_view& kind : keywords::block_kinds) {
      const char next = cursor.peek(kind.size());
      if ((next == ',' || next == '*' || next == '\0' || is_space(next)) && cursor.accept(kind))
        return static_cast<BlockKind>(&kind - keywords::block_kinds);
    }
    const std::string_view token = cursor.peek_token();
    const std::string_view name = token.substr(0, token.find_first_of(",*"));
    NearestName nearest(name);
    for (const std::string_view kind : keywords::block_kinds)
      nearest.consider(kind);
    cursor.fail("unknown block kind '{}'{}", name, nearest.suggestion());
    return BlockKind::Uniform;
  }

  /// The last block of a whole dump ends the program, leaves it, or closes a loop.
  bool is_cut_off() const {
    if (program_.blocks.empty()) return true;
    const Block& last = program_.blocks.back();
    const bool is_hand_written = !has_comment_.front() && !program_.blocks.front().instructions.empty();
    if (last.is(BlockKind::EndWithRegs) || is_hand_written) return false;
    // A ray tracing shader that always leaves early just stops, so only the empty line after it shows its end.
    if (program_.info.software_stages.has(SoftwareStage::RayTracing) && !in_code_) return false;
    return std::ranges::none_of(last.instructions, [](const Instruction* instruction) {
      return instruction->has(Trait::Terminator) && instruction->format() != Format::PseudoBranch;
    });
  }

  Program& program_;
  const Dump& dump_;
  MesaVersion version_;
  Diagnostics& diagnostics_;
  std::deque<std::string> respelt_;  // Names point into these lines.
  Header header_;                    // The caller has acted on it already.
  LabelTable labels_;
  InstructionParser instructions_;
  std::optional<StructureParser> structure_;  // From the first `if` or `loop` on.
  IdVector<BlockId, bool> has_comment_;
  Location end_of_code_{dump_.excerpt.first_line - !is_bare(), 1};
  bool in_code_ = true;
  bool in_data_ = false;
};

}  // namespace

ShaderInfo read_shader_info(const ShaderText& shader, Level level, Diagnostics& diagnostics) {
  ShaderInfo info;
  Header unused;
  uint32_t constant_bytes = 0;
  for (const Dump& nir : shader.dumps)
    if (nir.kind == DumpKind::Nir) read_nir_header(nir.excerpt, info, constant_bytes, diagnostics);
  read_known_directives(shader.dumps.front().preamble, unused, info, diagnostics);
  if (const Dump* dump = shader.last_ir()) read_known_directives(dump->excerpt, unused, info, diagnostics);
  info.wgp_mode |= nir::prefers_wgp_mode(info, level);
  return info;
}

std::optional<Program> parse_program(const ShaderText& shader, const Dump& dump, Target target, Form form,
                                     Diagnostics& diagnostics) {
  Program program(target);
  program.form = form;
  ShaderInfo& info = program.info;
  const unsigned earlier_errors = diagnostics.error_count();
  uint32_t constant_bytes = 0;
  for (const Dump& nir : shader.dumps)
    if (nir.kind == DumpKind::Nir) read_nir_header(nir.excerpt, info, constant_bytes, diagnostics);
  const MesaVersion version = version_of(shader);
  if (!DumpParser(program, dump, version, diagnostics).parse(constant_bytes) ||
      diagnostics.error_count() != earlier_errors)
    return std::nullopt;
  if (version == MesaVersion::Mesa22) add_unprinted(program);

  if (dump.kind != DumpKind::Bare) info.wgp_mode |= nir::prefers_wgp_mode(info, target.level());
  info.wgp_mode &= target.has(Feature::Wave32);
  return program;
}

}  // namespace aco
