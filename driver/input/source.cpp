#include "driver/input/source.h"

#include <algorithm>
#include <utility>

#include "compiler/codec/elf_reader.h"
#include "compiler/spirv/validation.h"
#include "compiler/support/spelling.h"

namespace aco {
namespace {

using namespace std::string_view_literals;

struct Signature {
  std::string_view bytes;
  std::string_view kind;
};

constexpr Signature magic_numbers[] = {
    {"\x1f\x8b"sv, "a compressed file"},
    {"\3757zXZ"sv, "a compressed file"},
    {"\x28\xb5\x2f\xfd"sv, "a compressed file"},
};

/// What a file is, if it is none that we read.
std::optional<std::string_view> foreign_kind(const Source& source) {
  if (is_binary(source) || is_spirv(source)) return std::nullopt;
  for (const Signature& magic : magic_numbers)
    if (source.text.starts_with(magic.bytes)) return magic.kind;
  // Later zeros may be noise in a log, but no text starts with them.
  if (std::string_view(source.text).substr(0, 64).find('\0') != std::string_view::npos) return "binary data";
  return std::nullopt;
}

bool is_split_marker(std::string_view line) {
  line = trim(line);
  return line == "// -----" || line == "; -----";
}

}  // namespace

std::vector<Excerpt> parts_of(const Source& source, bool split) {
  Excerpt rest{source.text, source.start.line};
  std::vector<Excerpt> parts{rest};
  while (split && !rest.empty()) {
    const Excerpt from_line = rest;
    if (!is_split_marker(rest.take_line())) continue;
    parts.back() = parts.back().before(from_line);
    parts.push_back(rest);
  }
  return parts;
}

bool is_binary(const Source& source) {
  return is_elf(source.text) || (has_extension(source.name, ".bin") && !is_spirv(source));
}

bool is_spirv(const Source& source) {
  return spirv::has_magic_number(source.text) || has_extension(source.name, ".spv");
}

bool check_is_readable(const Source& source, Diagnostics& diagnostics) {
  const std::optional<std::string_view> kind = foreign_kind(source);
  if (kind)
    diagnostics.error(
        {}, "this is {}; this version reads GLSL, SPIR-V, NIR, ACO IR, RADV logs, ELF, and raw code in a .bin file",
        *kind);
  return !kind;
}

std::vector<ShaderText> find_binary_shaders(const Source& source, Diagnostics& diagnostics) {
  const Excerpt bytes{source.text};
  if (!is_elf(source.text)) return {ShaderText{{Dump{DumpKind::RawCode, bytes}}}};
  std::vector<ShaderText> shaders;
  for (const std::string_view symbol : list_elf_shaders(source.text, diagnostics))
    shaders.push_back({{Dump{DumpKind::Elf, bytes, {}, symbol}}});
  return shaders;
}

std::vector<ShaderText> find_shaders(Excerpt part, const LogPosition& start) {
  std::vector<ShaderText> shaders;
  LogReader reader(part, start);
  while (std::optional<ShaderText> shader = reader.next())
    shaders.push_back(std::move(*shader));
  return shaders;
}

}  // namespace aco
