#include "parser/log.h"

#include <algorithm>
#include <utility>

#include "compiler/syntax/keywords.h"
#include "parser/nir/header.h"
#include "parser/versions/version.h"

namespace aco {
namespace {

struct Title {
  std::string_view text;
  DumpKind kind;
};

constexpr Title titles[] = {
    {"NIR shader before instruction selection:", DumpKind::Nir},
    {"After Instruction Selection:", DumpKind::AfterSelection},
    {"After Spilling:", DumpKind::AfterSpilling},
    {"After RA:", DumpKind::AfterRa},
    {"disasm:", DumpKind::Disassembly},
    {"After lowering to hw instructions:", DumpKind::Final},
};

constexpr std::string_view dump_names[] = {"nir",   "isel", "spill", "ra",  "disasm",
                                           "final", "ir",   "spirv", "bin", "elf"};

bool opens_nir(std::string_view line) {
  line.remove_prefix(indentation_of(line));
  return line.starts_with('s') && line.starts_with(nir_opening);
}

/// Where NIR opens later in the line, as when a run is appended to the log of one that crashed; else `npos`.
size_t find_glued_nir(std::string_view line) {
  line = trim_end(line);
  if (line.empty() || line.back() < 'A' || line.back() > 'Z') return std::string_view::npos;
  const size_t at = line.rfind(nir_opening);
  return line.find(' ', at + nir_opening.size()) == std::string_view::npos ? at : std::string_view::npos;
}

/// The next line that is not blank.
std::string_view take_filled_line(Excerpt& rest) {
  std::string_view line;
  while (!rest.empty() && trim(line).empty())
    line = rest.take_line();
  return line;
}

bool lacks_function_end(const Dump& nir) { return nir.excerpt.text.rfind("\n}") == std::string_view::npos; }

const Title* title_that_ends(std::string_view line) {
  line = trim_end(line);
  const Title* title = std::ranges::find_if(titles, [&](const Title& each) { return line.ends_with(each.text); });
  return title == std::end(titles) ? nullptr : title;
}

std::optional<DumpKind> title_of(std::string_view line) {
  const Title* title = title_that_ends(line);
  return title && trim(line) == title->text ? std::optional(title->kind) : std::nullopt;
}

/// From the first line that may declare something to the last. Each shader reads these, and a game may write much else.
Excerpt around_declarations(Excerpt text) {
  std::optional<Excerpt> first;
  Excerpt found;
  while (!text.empty()) {
    const Excerpt from_line = text;
    const std::string_view line = trim(text.take_line());
    if (!line.starts_with('.') && !line.starts_with("decl_arg") && !line.starts_with(keywords::stage_line)) continue;
    if (!first) first = from_line;
    found = first->before(text);
  }
  return found;
}

/// Moves on to the next line that starts a dump, or to the end.
void skip_to_dump(Excerpt& rest) {
  for (Excerpt after = rest; !after.empty(); rest = after) {
    const std::string_view line = after.take_line();
    if ((may_end_with_title(line) && title_of(line)) || opens_nir(line)) return;
    if (const size_t at = find_glued_nir(line); at != std::string_view::npos) return rest.skip(at);
  }
}

bool has_title(Excerpt text) {
  while (!text.empty())
    if (const std::string_view line = text.take_line(); may_end_with_title(line) && title_of(line)) return true;
  return false;
}

/// Whether a dump of this kind, coming now, belongs to the next shader.
bool starts_next_shader(const ShaderText& shader, DumpKind kind) {
  if (shader.dumps.empty()) return false;
  const DumpKind last = shader.dumps.back().kind;
  if (kind == DumpKind::Nir) return last != DumpKind::Nir;
  return kind <= last;
}

/// Dumps that another one repeats: the note that there is no disassembly, and ACO_DEBUG=perfinfo's listing.
bool is_stand_in(const Dump& dump) {
  constexpr size_t opening_bytes = 1024;
  const std::string_view opening = dump.excerpt.text.substr(0, opening_bytes);
  if (dump.kind == DumpKind::Disassembly) return opening.starts_with("Shader disassembly is not supported");
  return dump.kind == DumpKind::Final && opening.find(" clk)   ") != std::string_view::npos;
}

/// Where the first `.version` line from `start` on begins, or the end.
size_t find_version_line(std::string_view text, size_t start) {
  constexpr std::string_view opening = ".version ";
  for (size_t at = text.find(opening, start); at != std::string_view::npos; at = text.find(opening, at + 1))
    if (at == 0 || text[at - 1] == '\n') return at;
  return text.size();
}

bool has_content(Excerpt excerpt) {
  while (!excerpt.empty()) {
    const std::string_view line = trim(excerpt.take_line());
    if (!line.empty() && !line.starts_with(';') && !line.starts_with("//")) return true;
  }
  return false;
}

/// "FS PIXEL_SHADER", from the dump's stage line.
std::string stages_of(Excerpt excerpt) {
  while (!excerpt.empty()) {
    std::string_view line = trim(excerpt.take_line());
    if (line.starts_with(".stage ")) return std::string(trim(line.substr(line.find(' '))));
    if (!line.starts_with(keywords::stage_line)) continue;
    if (const std::string_view word = trim(line.substr(keywords::stage_line.size())); find_former_stages(word))
      return std::string(word);
    std::string stages;
    for (size_t open = line.find('('); open != std::string_view::npos; open = line.find('(', open + 1)) {
      std::string_view names = line.substr(open + 1, line.find(')', open) - open - 1);
      if (names.ends_with('+')) names.remove_suffix(1);
      stages.append(stages.empty() ? "" : " ").append(names);
    }
    return stages;
  }
  return "";
}

}  // namespace

std::string_view name_of(DumpKind kind) { return dump_names[static_cast<unsigned>(kind)]; }

size_t find_opening(std::string_view line) {
  constexpr std::string_view openings[] = {nir_opening, keywords::stage_line, ".version ", "#version "};
  size_t first = std::string_view::npos;
  for (const std::string_view opening : openings)
    first = std::min(first, line.find(opening));
  return first;
}

size_t find_title(std::string_view line) {
  const Title* title = title_that_ends(line);
  return title ? line.rfind(title->text) : std::string_view::npos;
}

bool starts_with_opcode(std::string_view text) {
  constexpr std::string_view families[] = {"p_",    "s_",      "v_",     "ds_",     "lds_",     "exp ",
                                           "flat_", "global_", "image_", "buffer_", "tbuffer_", "scratch_"};
  return std::ranges::any_of(families, [&](std::string_view family) { return text.starts_with(family); });
}

bool is_indented_instruction(std::string_view line) {
  return line.starts_with(' ') ? starts_with_opcode(trim(line)) : line.starts_with('\t');
}

const Dump* ShaderText::find(DumpKind kind) const {
  const auto found = std::ranges::find(dumps.rbegin(), dumps.rend(), kind, &Dump::kind);
  return found == dumps.rend() ? nullptr : &*found;
}

const Dump* ShaderText::last_ir() const {
  const auto found = std::ranges::find_if(dumps.rbegin(), dumps.rend(), [](const Dump& dump) {
    return dump.kind != DumpKind::Nir && dump.kind != DumpKind::Spirv && !dump.is_machine_code();
  });
  return found == dumps.rend() ? nullptr : &*found;
}

std::string ShaderText::stages() const {
  if (const Dump* module = find(DumpKind::Spirv)) return std::string(module->stage);
  std::string stages;
  for (const Dump& dump : dumps)
    if (stages.empty() && dump.kind != DumpKind::Nir && !dump.is_machine_code()) stages = stages_of(dump.excerpt);
  return stages;
}

std::string ShaderText::identity() const {
  std::string text = stages();
  if (text.empty()) text += '-';
  for (const Dump& dump : dumps) {
    if (!dump.symbol.empty()) text += fmt::format(" name={}", dump.symbol);
    if (dump.kind != DumpKind::Nir) continue;
    if (const std::string_view name = nir_header_field(dump.excerpt, "name"); !name.empty())
      text += fmt::format(" name={}", name);
    for (const std::string_view key : {"source_blake3", "source_sha1"})
      if (const std::string_view hash = nir_header_field(dump.excerpt, key); hash.starts_with("{0x"))
        text += fmt::format(" source={}", hash.substr(3, 8));
  }
  return text;
}

std::string ShaderText::summary() const {
  std::string kinds;
  for (const Dump& dump : dumps)
    kinds.append(kinds.empty() ? "" : ",").append(name_of(dump.kind));
  return fmt::format("{} dumps={} line={}", identity(), kinds, dumps.empty() ? 0 : dumps.front().excerpt.first_line);
}

LogReader::LogReader(Excerpt input, const LogPosition& start)
    : rest_(input),
      shaders_read_(start.shader),
      has_titles_(start.has_titles || (start.may_have_titles && has_title(input))) {
  if (start.has_titles) {
    preamble_ = {start.preamble, start.preamble_line};
  } else if (has_titles_) {
    skip_to_dump(rest_);
    preamble_ = around_declarations(input.before(rest_));
  }
}

std::optional<ShaderText> LogReader::next() {
  std::optional<ShaderText> shader = has_titles_ ? next_titled() : next_bare();
  shaders_read_ += shader.has_value();
  return shader;
}

LogPosition LogReader::position() const {
  return {rest_.first_line, shaders_read_, has_titles_, std::string(preamble_.text), preamble_.first_line};
}

/// Each program that we print opens with `.version`, so a file may hold several.
std::optional<ShaderText> LogReader::next_bare() {
  if (!has_content(rest_)) return std::nullopt;
  const Excerpt start = rest_;
  const size_t own = find_version_line(rest_.text, 0);
  rest_.skip(own == rest_.text.size() ? own : find_version_line(rest_.text, own + 1));
  return ShaderText{{Dump{DumpKind::Bare, start.before(rest_)}}};
}

std::optional<ShaderText> LogReader::next_titled() {
  ShaderText shader;
  bool nir_has_title = false;
  while (!rest_.empty()) {
    Excerpt body = rest_;
    const std::optional<DumpKind> title = title_of(body.take_line());
    const DumpKind kind = title.value_or(DumpKind::Nir);
    if (starts_next_shader(shader, kind) || (!title && nir_has_title)) break;
    if (!title && !shader.dumps.empty() && lacks_function_end(shader.dumps.back())) break;
    // The titled NIR is the same shader, further on.
    if (title == DumpKind::Nir && !std::exchange(nir_has_title, true)) shader.dumps.clear();

    Excerpt end = body;
    if (!title) body = rest_;
    if (Excerpt second = end; title == DumpKind::Nir && opens_nir(take_filled_line(second))) end = second;
    skip_to_dump(end);
    rest_ = end;
    const Dump dump{.kind = kind, .excerpt = body.before(end), .preamble = preamble_, .lacks_title = !title};
    if (!is_stand_in(dump)) shader.dumps.push_back(dump);
  }
  if (shader.dumps.empty()) return std::nullopt;
  return shader;
}

}  // namespace aco
