// The parser decides what may be left out: each shortening is made on the text, and stays if that reads back as the
// same program.

#include "bench/reduce/tidy.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "bench/reduce/nir/short_form.h"
#include "bench/reduce/outline.h"
#include "bench/reduce/values.h"
#include "compiler/syntax/keywords.h"
#include "driver/input/lines.h"

namespace aco::reduce {
namespace {

/// Numbers blocks and temporaries in the order of the text. Out of SSA form, temporaries mean nothing and go.
Program renumbered(const Program& original) {
  Program program = original.clone();
  renumber_nir(program);
  std::vector<TempId> new_ids(program.temp_count());
  size_t count = 0;
  for (Block& block : program.blocks) {
    program.set_number(block, block.id.index());
    for (Instruction* instruction : block.instructions) {
      for (Definition& result : instruction->definitions()) {
        if (!result.is_temp()) continue;
        const TempId old = result.temp();
        result.set_temp(new_ids[old.index()] = is_ssa(program) ? TempId(++count) : TempId());
        if (!result.is_temp()) continue;
        program.set_class(result.temp(), result.reg_class());
        program.set_name(result.temp(), original.name_of(old));
      }
    }
  }
  for (Block& block : program.blocks)
    for (Instruction* instruction : block.instructions)
      for (Operand& operand : instruction->operands())
        if (operand.is_temp()) operand.set_temp(new_ids[operand.temp().index()]);
  return program;
}

/// What must read back the same. Kinds that are only inferred differently count if the failure depends on them.
std::string essence_of(const Program& program) {
  Program copy = renumbered(program);
  for (Block& block : copy.blocks) {
    block.kind = {};
    if (!is_ssa(copy) || copy.blocks.size() == 1)
      erase_if(block.instructions, [](const Instruction* instruction) { return is_marker(*instruction); });
  }
  return text_of(copy);
}

// ---- Shortenings of a line. An empty line is left out. ----

using Shortening = void (*)(std::string& line);

void drop_if(std::string& line, std::string_view start) {
  if (trim(line).starts_with(start)) line.clear();
}

void replace_all(std::string& line, std::string_view from, std::string_view to) {
  std::string result;
  std::string_view rest = line;
  for (size_t at = 0; (at = rest.find(from)) != std::string_view::npos; rest.remove_prefix(at + from.size()))
    result.append(rest.substr(0, at)).append(to);
  line = result.append(rest);
}

void shorten_stage(std::string& line) {
  if (!line.starts_with(keywords::stage_line)) return;
  line.replace(0, keywords::stage_line.size(), ".stage");
  replace_all(line, "+)", ")");
  for (const std::string_view noise : {"SW (", "),", "HW (", ")"})
    replace_all(line, noise, "");
}

void drop_hardware_stage(std::string& line) {
  if (line.starts_with(".stage") && std::ranges::count(line, ' ') == 2) line.resize(line.rfind(' '));
}

void drop_markers(std::string& line) { drop_if(line, "p_logical_"); }

/// Classes stand before the " = ", each as a word that ends in a colon.
void drop_classes(std::string& line) {
  const size_t start = line.find_first_not_of(' ');
  for (size_t colon = 0; (colon = line.find(": ")) < line.find(" = ") && line.find(" = ") != std::string::npos;) {
    const size_t space = line.rfind(' ', colon);
    const size_t word = space == std::string::npos ? start : space + 1;
    line.erase(word, colon + 2 - word);
  }
}

/// For all lines at once, or not at all.
constexpr Shortening uniform_shortenings[] = {
    [](std::string& line) { drop_if(line, ".version"); },
    [](std::string& line) { drop_if(line, ".wave 64"); },
    [](std::string& line) { drop_if(line, ".after isel"); },
    shorten_stage,
    drop_hardware_stage,
    [](std::string& line) { drop_if(line, ".stage CS"); },
    [](std::string& line) {
      drop_markers(line);
      drop_if(line, "/* logical");
    },
    drop_markers,
    [](std::string& line) { drop_if(line, "BB0"); },
    [](std::string& line) { drop_if(line, "s_endpgm"); },
    [](std::string& line) { replace_all(line, "%0:", ""); },
};

/// For each line by itself. A class stays where it is the only word on a temporary's size.
constexpr Shortening single_shortenings[] = {
    [](std::string& line) { drop_if(line, "p_branch"); },
    [](std::string& line) {
      if (line.find('%') > line.find(" = ")) drop_classes(line);
    },
};

class Shortener {
public:
  Shortener(const std::string& text, const Program& program, const Reader& reader, Judge& judge)
      : essence_(essence_of(program)), reader_(reader), judge_(judge) {
    const bool has_labels = program.blocks.size() > 1;
    for (const std::string_view line : lines_of(text)) {
      std::string& copy = lines_.emplace_back(line);
      if (copy.starts_with('\t')) copy = (has_labels ? "  " : "") + std::string(trim(line));
      replace_all(copy, ",  ", ", ");
    }
    if (!is_good(lines_)) lines_ = {text.substr(0, text.size() - 1)};
  }

  std::string run(std::span<const TextShortening> shortenings) {
    for (const TextShortening shorten : shortenings) {
      std::vector<std::string> lines = lines_;
      shorten(lines);
      keep_if_good(std::move(lines));
    }
    return join(lines_);
  }

  std::string run() {
    constexpr size_t most_single_lines = 200;
    for (const Shortening shorten : uniform_shortenings)
      attempt(shorten, 0, lines_.size());
    for (const Shortening shorten : single_shortenings)
      for (size_t index = 0; index < lines_.size() && lines_.size() <= most_single_lines; ++index)
        attempt(shorten, index, index + 1);
    return join(lines_);
  }

private:
  static std::string join(const std::vector<std::string>& lines) {
    std::string text;
    for (const std::string& line : lines)
      if (!line.empty()) text.append(line).append("\n");
    return text;
  }

  bool is_good(const std::vector<std::string>& lines) {
    const std::string text = join(lines);
    const std::optional<Program> program = reader_.read(text);
    return program && essence_of(*program) == essence_ && judge_.still_fails(text);
  }

  void attempt(Shortening shorten, size_t begin, size_t end) {
    std::vector<std::string> lines = lines_;
    std::for_each(lines.begin() + begin, lines.begin() + end, shorten);
    keep_if_good(std::move(lines));
  }

  void keep_if_good(std::vector<std::string> lines) {
    if (lines != lines_ && is_good(lines)) lines_ = std::move(lines);
  }

  std::string essence_;
  const Reader& reader_;
  Judge& judge_;
  std::vector<std::string> lines_;
};

/// The program's text with `if` and `loop` in the place of its blocks.
std::optional<std::string> with_outline(const Program& program) {
  const std::optional<std::string> outline = program.blocks.size() > 1 ? outline_of(program) : std::nullopt;
  if (!outline) return std::nullopt;
  const std::string text = text_of(program);
  const size_t code = text.find('\n', text.find(keywords::stage_line)) + 1;
  const size_t data = std::min(text.find(keywords::constant_data_title), text.size());
  return text.substr(0, code) + *outline + text.substr(data);
}

}  // namespace

std::string tidy(const Program& program, const Reader& reader, Judge& judge) {
  Program neat = renumbered(program);
  if (!judge.still_fails(text_of(neat))) neat = program.clone();
  if (neat.form == Form::Input) return Shortener(text_of(neat), neat, reader, judge).run(nir_shortenings());

  // The parser may build other blocks than these, such as fewer guards, so the failure has the last word.
  if (const std::optional<std::string> text = with_outline(neat)) {
    const std::optional<Program> rebuilt = reader.read(*text);
    if (rebuilt && count_instructions(*rebuilt) <= count_instructions(neat) && judge.still_fails(*text))
      return Shortener(*text, *rebuilt, reader, judge).run();
  }
  return Shortener(text_of(neat), neat, reader, judge).run();
}

}  // namespace aco::reduce
