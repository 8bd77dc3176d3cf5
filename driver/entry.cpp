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

/// Where a dump of IR stands. Nothing for those that this pipeline cannot take up.
std::optional<Point> point_of(DumpKind kind) {
  switch (kind) {
  case DumpKind::AfterSelection: return Point::after_isel();
  case DumpKind::AfterRa: return Point::after_ra();
  case DumpKind::Final: return Point::before_emit();
  default: return std::nullopt;
  }
}

/// The latest dump of IR that is not past the start, or else the earliest.
const Dump* nearest_ir(const ShaderText& shader, std::optional<Point> start) {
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

/// Null if no dump can be compiled.
const Dump* choose_dump(const ShaderText& shader, std::optional<Point> start) {
  if (shader.dumps.front().kind >= DumpKind::RawCode) return &shader.dumps.front();
  const Dump* ir = nearest_ir(shader, start);
  const Dump* disassembly = shader.find(DumpKind::Disassembly);
  const bool wants_final = !ir || (start >= Point::before_emit() && ir->kind != DumpKind::Final);
  return disassembly && wants_final ? disassembly : ir;
}

std::optional<Entry> enter_log(const ShaderText& shader, std::optional<Point> start, const Chip* chip,
                               Diagnostics& diagnostics) {
  const Dump* dump = choose_dump(shader, start);
  if (!dump) {
    const Dump& last = shader.dumps.back();
    diagnostics.error(location_of(last),
                      "this version cannot start from {}, and the shader has no other dump; "
                      "RADV_DEBUG=shaders,preoptir prints those that it can",
                      last.kind == DumpKind::Nir ? "NIR" : "'After Spilling'");
    return std::nullopt;
  }
  const Point point = point_of(dump->kind).value_or(Point::before_emit());
  if (!start || *start >= point) return Entry{dump, load_header(shader, *dump, chip, diagnostics), point};

  if (const Dump* nir = shader.find(DumpKind::Nir); nir && start == Point::first()) {
    diagnostics.error(location_of(*nir), "this version cannot start from NIR; with no start, the shader starts {}",
                      point.describe());
  } else {
    const bool needs_selected = start > Point::first() && start < Point::after_ra();
    diagnostics.error(location_of(*dump), "the run cannot start {}: the shader's earliest usable dump is {}{}",
                      start->describe(), point.describe(),
                      needs_selected ? "; RADV_DEBUG=preoptir adds the one after 'isel'" : "");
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

std::optional<Entry> find_entry(const ShaderText& shader, std::optional<Point> start, const Chip* chip,
                                Diagnostics& diagnostics) {
  const unsigned known_errors = diagnostics.error_count();
  const Dump* bare = shader.find(DumpKind::Bare);
  const std::optional<Entry> entry =
      bare ? enter_bare(*bare, start, diagnostics) : enter_log(shader, start, chip, diagnostics);
  return diagnostics.error_count() == known_errors ? entry : std::nullopt;
}

}  // namespace aco
