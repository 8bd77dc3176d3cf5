#include "driver/entry.h"

#include <algorithm>

#include "driver/front/module.h"
#include "driver/load.h"
#include "parser/nir/nir_parser.h"
#include "parser/versions/dialect.h"

namespace aco {
namespace {

/// The title of a dump in a log, or the first line of bare IR that is not a comment.
Location location_of(const Dump& dump) {
  if (dump.kind > DumpKind::Bare) return {};
  if (dump.kind != DumpKind::Bare) return {std::max(dump.excerpt.first_line, 2U) - 1};
  Diagnostics none;
  for (Excerpt rest = dump.excerpt; !rest.empty();)
    if (Cursor cursor = rest.take_line(none); !cursor.at_end()) return cursor.location();
  return {dump.excerpt.first_line};
}

/// Where a log's dump stands. Nothing for the one that this pipeline cannot take up.
std::optional<Point> point_of(const Dump& dump) {
  switch (dump.kind) {
  case DumpKind::Nir: return dump.lacks_title ? Point::before_set_up() : Point::before_isel();
  case DumpKind::AfterSelection: return Point::after_isel();
  case DumpKind::AfterSpilling: return std::nullopt;
  case DumpKind::AfterRa: return Point::after_ra();
  default: return Point::before_emit();
  }
}

/// Mesa's NIR does not declare its arguments, so a later dump must show them.
bool shows_arguments(const ShaderText& shader) {
  return std::ranges::any_of(shader.dumps, [](const Dump& dump) {
    return dump.kind != DumpKind::Nir && dump.excerpt.text.find("p_startpgm") != std::string_view::npos;
  });
}

/// The latest dump of NIR or IR that is not past the start, or else the earliest.
const Dump* nearest_ir(const ShaderText& shader, std::optional<Point> start) {
  const bool takes_nir = (start && start <= Point::before_isel()) || shows_arguments(shader);
  const Dump* best = nullptr;
  for (const Dump& dump : shader.dumps) {
    const std::optional<Point> point = point_of(dump);
    if (!point || dump.is_machine_code() || (dump.kind == DumpKind::Nir && !takes_nir)) continue;
    if (!best || point == point_of(*best) || point <= start) best = &dump;
  }
  return best;
}

/// Null if no dump can be compiled.
const Dump* choose_dump(const ShaderText& shader, std::optional<Point> start) {
  if (shader.dumps.front().kind >= DumpKind::RawCode) return &shader.dumps.front();
  const Dump* ir = nearest_ir(shader, start);
  const Dump* disassembly = shader.find(DumpKind::Disassembly);
  const bool wants_final = !ir || (start >= Point::before_emit() && ir->kind != DumpKind::Final);
  if (disassembly && wants_final) return disassembly;
  // The parser of NIR says what it lacks.
  return ir ? ir : shader.find(DumpKind::Nir);
}

/// The first dump after one with an obstacle that a run can start from, or null.
const Dump* next_readable(const ShaderText& shader, const Dump& refused) {
  for (const Dump& dump : shader.dumps)
    if (dump.kind > refused.kind && point_of(dump) && !find_obstacle(shader, dump)) return &dump;
  return nullptr;
}

std::string_view flag_for(const Dump& dump) {
  if (dump.kind == DumpKind::AfterSelection) return "--start-after=isel";
  return dump.kind == DumpKind::AfterRa ? "--start-after=ra" : "--start-before=emit";
}

/// The dump itself unless another version's syntax keeps it from being read. Then, if no start was asked for, the
/// next one that can be. Otherwise null, after an error.
const Dump* avoid_obstacles(const ShaderText& shader, const Dump& dump, bool has_start, Diagnostics& diagnostics) {
  const std::optional<Obstacle> obstacle = find_obstacle(shader, dump);
  if (!obstacle) return &dump;
  const Dump* next = next_readable(shader, dump);
  if (next && !has_start) {
    diagnostics.note(obstacle->location, "{}; the run starts as with {}", obstacle->message, flag_for(*next));
    return next;
  }
  if (next)
    diagnostics.error(obstacle->location, "{}; {} works", obstacle->message, flag_for(*next));
  else
    diagnostics.error(obstacle->location, "{}; start from a later dump, which RADV_DEBUG=shaders,preoptir prints",
                      obstacle->message);
  return nullptr;
}

Header load_log_header(const ShaderText& shader, const Dump& dump, const Chip* chip, Diagnostics& diagnostics) {
  Header header = load_header(shader, dump, chip, diagnostics);
  if (!header.has_float_mode && hides_float_mode(shader))
    diagnostics.warning(location_of(*shader.find(DumpKind::Nir)),
                        "this log is from another Mesa version than 25.0, and does not give the float mode; "
                        "the default is assumed unless a '.float_mode' line opens the log");
  return header;
}

std::optional<Entry> enter_log(const ShaderText& shader, std::optional<Point> start, const Chip* chip,
                               Diagnostics& diagnostics) {
  const Dump* dump = choose_dump(shader, start);
  if (!dump) {
    diagnostics.error(location_of(shader.dumps.back()),
                      "a run cannot start from 'After Spilling', and the shader has no other dump; "
                      "RADV_DEBUG=shaders,preoptir prints those that it can");
    return std::nullopt;
  }
  dump = avoid_obstacles(shader, *dump, start.has_value(), diagnostics);
  if (!dump) return std::nullopt;
  Point point = point_of(*dump).value_or(Point::before_emit());
  // NIR that is set up for selection is valid for the passes of the set-up too.
  if (start && dump->kind == DumpKind::Nir) point = std::min(point, *start);
  if (!start || *start >= point) return Entry{dump, load_log_header(shader, *dump, chip, diagnostics), point};

  const std::string_view hint = start->form() == Form::Input ? "; RADV_DEBUG=shaders adds the NIR"
                                : start < Point::after_ra()  ? "; RADV_DEBUG=preoptir adds the one after 'isel'"
                                                             : "";
  diagnostics.error(location_of(*dump), "the run cannot start {}: the shader's earliest usable dump is {}{}",
                    start->describe(), point.describe(), hint);
  return std::nullopt;
}

/// Where a text stands that has no `.after` line.
Point usual_point(const Dump& dump, bool holds_input, const Header& header) {
  if (header.is_for_mali) return Point::first(Pipeline::Mali);
  if (holds_input) return header.is_portable ? Point::first() : Point::before_set_up();
  return results_have_registers(dump.excerpt) ? Point::after_ra() : Point::after_isel();
}

/// A bare text has one dump, so a start says where it stands. Its header, if it has one, must agree about the form.
std::optional<Entry> enter_bare(const ShaderText& shader, const Dump& dump, std::optional<Point> start,
                                Diagnostics& diagnostics) {
  if (!avoid_obstacles(shader, dump, true, diagnostics)) return std::nullopt;
  const bool holds_input = is_input(dump);
  const auto suits = [&](Form form) { return holds_input == (form == Form::Input); };
  const std::string_view content = holds_input ? "NIR" : "ACO IR";
  if (start && !suits(start->form())) {
    diagnostics.error(location_of(dump), "a start {} needs {}, but this is {}", start->describe(),
                      describe(start->form()), content);
    return std::nullopt;
  }
  const Header header = load_header(shader, dump, nullptr, diagnostics);
  if (header.last_pass.empty()) return Entry{&dump, header, start ? *start : usual_point(dump, holds_input, header)};

  const Pipeline pipeline = header.is_for_mali ? Pipeline::Mali : Pipeline::Amd;
  const Pass* last_pass = find_pass(header.last_pass, pipeline);
  const Location place = header.last_pass_location;
  if (!last_pass) {
    diagnostics.error(place, "unknown pass '{}'{}", header.last_pass, suggest_pass(header.last_pass, pipeline));
  } else if (!suits(last_pass->leaves)) {
    diagnostics.error(place, "'{}' leaves {}, but this is {}", last_pass->name, describe(last_pass->leaves), content);
  } else if (start && start->form() != last_pass->leaves) {
    diagnostics.error(place, "a start {} needs {}, but after '{}' this is {}", start->describe(),
                      describe(start->form()), last_pass->name, describe(last_pass->leaves));
  } else {
    // The text does not hold the binary, so `emit` runs again.
    return Entry{&dump, header, start.value_or(std::min(Point::after(*last_pass), Point::before_emit()))};
  }
  return std::nullopt;
}

}  // namespace

Location Entry::location() const { return location_of(*dump); }

void note_other_version(const ShaderText& shader, const Entry& entry, Diagnostics& diagnostics) {
  if (entry.dump->is_machine_code() || version_of(shader) == MesaVersion::Current) return;
  const Dump* next = next_readable(shader, *entry.dump);
  diagnostics.note(entry.location(), "this dump is from another Mesa version than 25.0, whose rules may differ{}",
                   next ? fmt::format("; try {}", flag_for(*next)) : "");
}

bool enter_pipeline(Entry& entry, Pipeline pipeline, Diagnostics& diagnostics) {
  if (pipeline == Pipeline::Amd) {
    if (entry.header.is_for_mali)
      diagnostics.error(entry.location(), "this NIR is from the Mali pipeline; --nir-pipeline=mali goes on with it");
    return !entry.header.is_for_mali;
  }
  const Dump& dump = *entry.dump;
  if (dump.kind != DumpKind::Spirv && (dump.kind != DumpKind::Bare || !is_nir(dump.excerpt))) {
    diagnostics.error(entry.location(), "the Mali pipeline takes GLSL, SPIR-V, or NIR that is not from a log");
    return false;
  }
  if (entry.point.pipeline() == pipeline) return true;
  if (entry.header.last_pass.empty())
    entry.point = Point::first(pipeline);
  else
    diagnostics.error(entry.header.last_pass_location,
                      "this NIR is from the AMD pipeline; --start-before says where it enters Mali's");
  return entry.header.last_pass.empty();
}

std::optional<Entry> find_entry(const ShaderText& shader, std::optional<Point> start, const Chip* chip,
                                Diagnostics& diagnostics) {
  const unsigned known_errors = diagnostics.error_count();
  std::optional<Entry> entry;
  if (const Dump* module = shader.find(DumpKind::Spirv))
    entry = {module, read_module_header(*module, diagnostics), Point::first()};
  else if (const Dump* bare = shader.find(DumpKind::Bare))
    entry = enter_bare(shader, *bare, start, diagnostics);
  else
    entry = enter_log(shader, start, chip, diagnostics);
  return diagnostics.error_count() == known_errors ? entry : std::nullopt;
}

}  // namespace aco
