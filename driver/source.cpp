#include "driver/source.h"

#include <algorithm>
#include <utility>

#include "driver/files.h"

namespace aco {
namespace {

using namespace std::string_view_literals;

struct Signature {
  std::string_view bytes;
  std::string_view kind;
};

constexpr Signature magic_numbers[] = {
    {"\x03\x02\x23\x07"sv, "SPIR-V"},
    {"\x07\x23\x02\x03"sv, "SPIR-V"},
    {"\177ELF"sv, "an ELF object"},
    {"\xff\xfe"sv, "UTF-16 text"},
    {"\xfe\xff"sv, "UTF-16 text"},
    {"\x1f\x8b"sv, "a compressed file"},
    {"\3757zXZ"sv, "a compressed file"},
    {"\x28\xb5\x2f\xfd"sv, "a compressed file"},
    {"#version "sv, "GLSL"},
};

constexpr std::string_view glsl_extensions[] = {".glsl", ".vert",  ".tesc",  ".tese",  ".geom",
                                                ".frag", ".comp",  ".task",  ".mesh",  ".rgen",
                                                ".rint", ".rahit", ".rchit", ".rmiss", ".rcall"};

/// What a file is, if it is neither IR nor a log.
std::optional<std::string_view> foreign_kind(const Source& source) {
  for (const Signature& magic : magic_numbers)
    if (source.text.starts_with(magic.bytes)) return magic.kind;
  if (source.name.ends_with(".bin")) return "raw machine code";
  if (std::ranges::any_of(glsl_extensions, [&](std::string_view end) { return source.name.ends_with(end); }))
    return "GLSL";
  // Later zeros may be noise in a log, but no text starts with them.
  if (std::string_view(source.text).substr(0, 64).find('\0') != std::string_view::npos) return "binary data";
  return std::nullopt;
}

bool is_split_marker(std::string_view line) {
  line = trim(line);
  return line == "// -----" || line == "; -----";
}

}  // namespace

std::vector<Source> read_sources(std::span<const std::string> files, Console& console) {
  std::vector<Source> sources;
  for (const std::string& file : files) {
    Source source{file == "-" ? std::string(standard_input_name) : file};
    if (const std::error_code error = read_file(file, source.text))
      console.fail(ExitStatus::BadInput, "cannot read '{}': {}", source.name, error.message());
    else
      sources.push_back(std::move(source));
  }
  return sources;
}

std::vector<Excerpt> parts_of(const Source& source, bool split) {
  Excerpt rest{source.text};
  std::vector<Excerpt> parts{rest};
  while (split && !rest.empty()) {
    const Excerpt from_line = rest;
    if (!is_split_marker(rest.take_line())) continue;
    parts.back() = parts.back().before(from_line);
    parts.push_back(rest);
  }
  return parts;
}

bool check_is_text(const Source& source, Diagnostics& diagnostics) {
  const std::optional<std::string_view> kind = foreign_kind(source);
  if (kind) diagnostics.error({}, "this is {}; this version reads only ACO IR and RADV logs, as plain text", *kind);
  return !kind;
}

std::vector<ShaderText> find_shaders(Excerpt part) {
  std::vector<ShaderText> shaders;
  LogReader reader(part);
  while (std::optional<ShaderText> shader = reader.next())
    shaders.push_back(std::move(*shader));
  return shaders;
}

}  // namespace aco
