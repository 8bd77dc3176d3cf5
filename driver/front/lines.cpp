#include "driver/front/lines.h"

#include <unordered_map>

#include <spirv/unified1/spirv.h>

#include "compiler/spirv/validation.h"

namespace aco {
namespace {

constexpr unsigned line_bits = 20;
constexpr uint32_t lines_per_file = 1U << line_bits;
constexpr size_t most_files = 1U << (31 - line_bits);

/// A binary has no lines of its own, so it leaves the first range to another file.
size_t ranges_of_own(const Source& input) { return is_spirv(input) ? 0 : 1; }

uint32_t opcode_of(uint32_t word) { return word & SpvOpCodeMask; }
uint32_t first_word(SpvOp opcode, uint32_t length) { return length << SpvWordCountShift | opcode; }

std::string string_in(std::span<const uint32_t> words) {
  std::string text;
  for (const uint32_t word : words)
    for (unsigned shift = 0; shift < 32; shift += 8)
      text += static_cast<char>(word >> shift);
  return text.substr(0, text.find('\0'));
}

}  // namespace

SourceLine locate(const Source& input, uint32_t line) {
  const size_t index = (line >> line_bits) - ranges_of_own(input);
  if (line == 0 || index >= input.referenced.size()) return {input, line};
  return {input.referenced[index], line % lines_per_file};
}

Source& LineNumbering::file_named(std::string_view name) {
  std::vector<Source>& files = input_.referenced;
  const auto known = std::ranges::find(files, name, &Source::name);
  if (known != files.end()) return *known;
  return files.emplace_back(Source{std::string(name)});
}

uint32_t LineNumbering::number(std::string_view file, uint32_t line) {
  const size_t own = ranges_of_own(input_);
  if (line == 0 || line >= lines_per_file || input_.referenced.size() + own >= most_files) return 0;
  if (own && file == input_.name) return first_line_ - 1 + line;
  const Source* found = &file_named(file);
  return static_cast<uint32_t>(found - input_.referenced.data() + own) << line_bits | line;
}

bool LineNumbering::renumber(std::span<uint32_t> words) {
  std::unordered_map<uint32_t, std::string> names;
  std::unordered_map<uint32_t, std::string> texts;
  uint32_t continued = 0;
  bool has_lines = false;
  const std::vector<size_t> bounds = spirv::instruction_bounds(words);
  for (size_t i = 0; i + 1 < bounds.size(); ++i) {
    const uint32_t opcode = opcode_of(words[bounds[i]]);
    const std::span<uint32_t> operands = words.subspan(bounds[i] + 1, bounds[i + 1] - bounds[i] - 1);
    if (opcode == SpvOpString && !operands.empty()) {
      names[operands[0]] = string_in(operands.subspan(1));
    } else if (opcode == SpvOpSource && operands.size() > 3) {
      continued = operands[2];
      texts[continued] = string_in(operands.subspan(3));
    } else if (opcode == SpvOpSourceContinued) {
      texts[continued] += string_in(operands);
    } else if (opcode == SpvOpLine && operands.size() > 1) {
      operands[1] = number(names[operands[0]], operands[1]);
      has_lines = true;
    }
  }
  for (auto& [id, text] : texts) {
    const auto file = std::ranges::find(input_.referenced, names[id], &Source::name);
    if (file == input_.referenced.end() || !file->text.empty()) continue;
    // For SPIR-V 1.0, glslang puts lines of its own before the text.
    constexpr std::string_view restart = "\n#line 1\n";
    const size_t start = text.starts_with("// OpModuleProcessed") ? text.find(restart) : std::string::npos;
    file->text = start == std::string::npos ? std::move(text) : text.substr(start + restart.size());
  }
  return has_lines;
}

uint32_t line_in_force(std::span<const uint32_t> words, size_t instruction) {
  const std::vector<size_t> bounds = spirv::instruction_bounds(words);
  for (size_t i = instruction; i-- > 0;) {
    const uint32_t opcode = opcode_of(words[bounds[i]]);
    if (words[bounds[i]] == first_word(SpvOpLine, 4)) return words[bounds[i] + 2];
    if (opcode == SpvOpNoLine || opcode == SpvOpLabel || opcode == SpvOpFunctionEnd) break;
  }
  return 0;
}

std::vector<uint32_t> with_lines(std::span<const uint32_t> words, std::span<const uint32_t> lines) {
  constexpr size_t bound_word = 3;
  constexpr SpvOp before_strings[] = {SpvOpCapability, SpvOpExtension,     SpvOpExtInstImport,  SpvOpMemoryModel,
                                      SpvOpEntryPoint, SpvOpExecutionMode, SpvOpExecutionModeId};
  const std::vector<size_t> bounds = spirv::instruction_bounds(words);
  std::vector<uint32_t> result(words.data(), words.data() + bounds.front());
  const uint32_t file = result[bound_word]++;
  bool has_file = false;
  bool may_mark = false;
  for (size_t i = 0; i < lines.size(); ++i) {
    const uint32_t opcode = opcode_of(words[bounds[i]]);
    if (std::ranges::count(before_strings, opcode) == 0 && !std::exchange(has_file, true))
      result.insert(result.end(), {first_word(SpvOpString, 3), file, 0});
    if (opcode == SpvOpLabel || opcode == SpvOpFunctionEnd) may_mark = false;
    if (may_mark) result.insert(result.end(), {first_word(SpvOpLine, 4), file, lines[i], 0});
    result.insert(result.end(), words.data() + bounds[i], words.data() + bounds[i + 1]);
    // Nothing may stand between a merge instruction and its branch.
    may_mark = opcode == SpvOpLabel || (may_mark && opcode != SpvOpSelectionMerge && opcode != SpvOpLoopMerge);
  }
  return result;
}

}  // namespace aco
