#include "driver/entry.h"

#include <algorithm>

#include "driver/load.h"

namespace aco {
namespace {

/// The title of a dump in a log, or the first line of bare IR that is not a comment.
Location location_of(const Dump& dump) {
  if (dump.kind >= DumpKind::RawCode) return {};
  if (dump.kind != DumpKind::Bare) return {std::max(dump.excerpt.first_line, 2U) - 1};
  Diagnostics none;
  for (Excerpt rest = dump.excerpt; !rest.empty();)
    if (Cursor cursor = rest.take_line(none); !cursor.at_end()) return cursor.location();
  return {dump.excerpt.first_line};
}

/// Nothing for the dumps that no point of this pipeline matches.
std::optional<Point> point_of(DumpKind kind) {
  switch (kind) {
  case DumpKind::Nir: return Point::first();
  case DumpKind::AfterSelection: return Point::after_isel();
  case DumpKind::AfterRa: return Point::after_ra();
  case DumpKind::Final: return Point::before_emit();
  default: return std::nullopt;
  }
}

/// The latest dump that is not past the start, or else the earliest.
const Dump* nearest_dump(const ShaderText& shader, std::optional<Point> start) {
  const Dump* best = nullptr;
  for (const Dump& dump : shader.dumps) {
    const std::optional<Point> point = point_of(dump.kind);
    if (!point) continue;
    const bool is_better =
        !best || (start ? point <= start && point >= point_of(best->kind) : point <= point_of(best->kind));
    if (is_better) best = &dump;
  }
  return best;
}

std::optional<Entry> enter_log(const ShaderText& shader, std::optional<Point> start, const Chip* chip,
                               Diagnostics& diagnostics) {
  const Dump* dump = nearest_dump(shader, start);
  const Dump* disassembly = shader.find(DumpKind::Disassembly);
  if (disassembly && (!dump || (start >= Point::before_emit() && dump->kind != DumpKind::Final))) dump = disassembly;
  if (shader.dumps.front().kind >= DumpKind::RawCode) dump = &shader.dumps.front();
  std::optional<Point> point = dump ? point_of(dump->kind) : std::nullopt;
  if (dump && dump->is_machine_code()) point = Point::before_emit();
  if (!point) {
    diagnostics.error(location_of(shader.dumps.front()), "this version cannot start from this dump; {}",
                      advice_for(shader));
  } else if (start && *start < *point) {
    diagnostics.error(location_of(*dump), "the run cannot start {}: the shader's earliest dump is {}",
                      start->describe(), point->describe());
  } else if (dump->kind == DumpKind::Nir) {
    diagnostics.error(location_of(*dump), "this version cannot start from NIR; {}", advice_for(shader));
  } else {
    return Entry{dump, load_header(shader, *dump, chip, diagnostics), *point};
  }
  return std::nullopt;
}

/// Bare IR has one dump, so a start says where it stands. Its header, if it has one, must agree about the form.
std::optional<Entry> enter_bare(const Dump& dump, std::optional<Point> start, Diagnostics& diagnostics) {
  if (start == Point::first()) {
    diagnostics.error(location_of(dump), "a start {} needs NIR, which this version cannot read", start->describe());
    return std::nullopt;
  }
  const Header header = read_header(dump, diagnostics);
  if (header.last_pass.empty())
    return Entry{&dump, header, start.value_or(header.has_registers ? Point::after_ra() : Point::after_isel())};

  const Pass* last_pass = find_pass(header.last_pass);
  if (!last_pass) {
    diagnostics.error(header.last_pass_location, "unknown pass '{}'{}", header.last_pass,
                      suggest_pass(header.last_pass));
    return std::nullopt;
  }
  if (start && start->previous().leaves != last_pass->leaves) {
    diagnostics.error(header.last_pass_location, "a start {} needs {}, but after '{}' this is {}", start->describe(),
                      describe(start->previous().leaves), last_pass->name, describe(last_pass->leaves));
    return std::nullopt;
  }
  // The text does not hold the binary, so `emit` runs again.
  return Entry{&dump, header, start.value_or(std::min(Point::after(*last_pass), Point::before_emit()))};
}

}  // namespace

Location Entry::location() const { return location_of(*dump); }

std::string_view advice_for(const ShaderText& shader) {
  if (shader.find(DumpKind::AfterRa)) return "use --start-after=ra to compile its 'After RA' dump";
  if (shader.find(DumpKind::Final)) return "use --start-before=emit to encode its final IR";
  if (shader.find(DumpKind::Disassembly)) return "use --start-before=emit to decode its disassembly";
  return "it compiles the 'After RA' dump that RADV_DEBUG=shaders prints, and this shader has none";
}

std::optional<Entry> find_entry(const ShaderText& shader, std::optional<Point> start, const Chip* chip,
                                Diagnostics& diagnostics) {
  const unsigned known_errors = diagnostics.error_count();
  const Dump* bare = shader.find(DumpKind::Bare);
  const std::optional<Entry> entry =
      bare ? enter_bare(*bare, start, diagnostics) : enter_log(shader, start, chip, diagnostics);
  return diagnostics.error_count() == known_errors ? entry : std::nullopt;
}

}  // namespace aco
