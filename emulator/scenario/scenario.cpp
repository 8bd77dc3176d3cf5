#include "emulator/scenario/scenario.h"

#include <algorithm>
#include <bit>

#include "compiler/ir/names.h"
#include "compiler/nir/module.h"
#include "compiler/support/arithmetic.h"
#include "compiler/support/spelling.h"
#include "compiler/syntax/export_targets.h"
#include "emulator/inputs.h"
#include "parser/directives.h"
#include "parser/values.h"

namespace aco::emulator {
namespace {

/// Buffers lie far apart.
constexpr uint64_t buffer_spacing = 1 << 24;
constexpr int64_t max_buffer_bytes = 1 << 20;
constexpr size_t max_buffers = 255;
constexpr int64_t max_groups = 1 << 12;

/// In the order of the kinds, each with four sizes.
constexpr std::string_view type_names[] = {"b8", "b16", "b32", "b64", "u8", "u16", "u32", "u64",
                                           "i8", "i16", "i32", "i64", "",   "f16", "f32", "f64"};

std::string_view name_of(ElementType type) {
  return type_names[4 * static_cast<unsigned>(type.kind) + std::countr_zero(type.bytes)];
}

ElementType read_type(Cursor& cursor) {
  const unsigned index = cursor.one_of(type_names, "type");
  cursor.skip_spaces();
  return {static_cast<ElementType::Kind>(index / 4), 1U << index % 4};
}

void check_fits(Cursor& cursor, const Item& item, unsigned bytes) {
  if (bytes < 2 && std::ranges::any_of(item.parts, &Expression::is_real))
    cursor.fail_at(item.location, "a float does not fit one byte");
}

std::vector<Expression> flattened(std::span<const Item> items) {
  std::vector<Expression> parts;
  for (const Item& item : items)
    parts.insert(parts.end(), item.parts.begin(), item.parts.end());
  return parts;
}

bool is_export_target(std::string_view word) {
  constexpr unsigned target_count = 64;
  for (unsigned target = 0; target < target_count && !word.empty(); ++target)
    if (target != export_target::null && export_target_name(target) == word) return true;
  return false;
}

class ScenarioReader {
public:
  void read(Cursor cursor) {
    enum class Directive : uint8_t { Argument, Buffer, Dispatch, Print, Steps, Workgroup, FloatMode, Attribute, Tma };
    constexpr std::string_view names[] = {"arg",       "buffer",     "dispatch",  "print", "steps",
                                          "workgroup", "float_mode", "attribute", "tma"};
    Cursor whole_line = cursor;
    cursor.expect(".");
    const auto directive = static_cast<Directive>(cursor.one_of(names, "directive for an execution"));
    if (directive != Directive::Print) scenario_.text.append(trim(whole_line.rest())).push_back('\n');
    cursor.skip_spaces();
    switch (directive) {
    case Directive::Argument: read_argument(cursor); break;
    case Directive::Buffer: read_buffer(cursor); break;
    case Directive::Dispatch: read_dispatch(cursor); break;
    case Directive::Print: read_format(cursor); break;
    case Directive::Steps: scenario_.step_budget = cursor.number(1, UINT32_MAX, "the number of steps"); break;
    case Directive::Attribute: read_attribute(cursor); break;
    case Directive::Tma: read_trap_memory(cursor); break;
    case Directive::Workgroup: scenario_.workgroup = std::to_array(read_info(whole_line).workgroup); return;
    case Directive::FloatMode: scenario_.float_mode = read_info(whole_line).float_mode; return;
    }
    cursor.expect_end();
  }

  Scenario finish() { return std::move(scenario_); }

private:
  const ShaderInfo& read_info(Cursor& cursor) {
    Header unused;
    read_directive(cursor, unused, info_);
    return info_;
  }

  void read_dispatch(Cursor& cursor) {
    const Location place = cursor.location();
    int64_t total = 1;
    for (uint32_t& count : scenario_.groups) {
      const bool is_given = &count == scenario_.groups.data() || cursor.accept_comma();
      count = is_given ? static_cast<uint32_t>(cursor.number(1, max_groups, "a number of workgroups")) : 1;
      total *= count;
    }
    if (total > max_groups) cursor.fail_at(place, "a dispatch has at most {} workgroups, not {}", max_groups, total);
  }

  /// ".arg v[0] = 1, 2, 3"
  void read_argument(Cursor& cursor) {
    const Location place = cursor.location();
    const RegRange range = read_register(cursor);
    if (!range.bytes) cursor.fail_at(place, "this register holds no value");
    cursor.skip_spaces();
    cursor.expect("=");
    std::vector<Item> items = read_items(cursor, scenario_.places);
    if (cursor.failed()) return;
    if (!range.first.is_vgpr()) items = {{flattened(items), items.front().location}};
    if (items.size() > max_lanes) cursor.fail_at(items[max_lanes].location, "a wave has at most {} lanes", max_lanes);
    for (const Item& item : items) {
      const size_t bytes = range.bytes / item.parts.size();
      if (range.bytes % item.parts.size() || !std::has_single_bit(bytes) || bytes > 8)
        cursor.fail_at(item.location, "the {} bytes of {} do not make {} of 1, 2, 4 or 8 bytes", range.bytes,
                       spell(range), item.parts.size() == 1 ? "a value" : fmt::format("{} values", item.parts.size()));
      check_fits(cursor, item, bytes);
    }
    if (!cursor.failed()) scenario_.arguments.push_back({range, std::move(items)});
  }

  /// A value that is the same for all lanes.
  static Qword evaluate(Cursor& cursor, const Item& item, unsigned bytes) {
    const unsigned each = bytes / item.parts.size();
    if (each < 2 || bytes % item.parts.size()) cursor.fail_at(item.location, "these values do not fit {} bytes", bytes);
    Qword whole;
    for (unsigned index = 0; index < item.parts.size() && !cursor.failed(); ++index) {
      const std::optional<Number> number = item.parts[index].evaluate({});
      if (!number) cursor.fail_at(item.parts[index].location(), "this formula divides by zero");
      const Qword part = number.value_or(Number()).in_bytes(each);
      whole.bits |= (part.bits & low_bits(8 * each)) << 8 * each * index;
      whole.undefined |= (part.undefined & low_bits(8 * each)) << 8 * each * index;
    }
    return whole;
  }

  /// ".attribute 2.y = 1.0, 0.5, -0.5"
  void read_attribute(Cursor& cursor) {
    constexpr std::string_view channels[] = {"x", "y", "z", "w"};
    Scenario::Attribute attribute{.number = static_cast<unsigned>(cursor.number(0, 63, "the attribute's number"))};
    cursor.expect(".");
    attribute.channel = cursor.one_of(channels, "channel");
    cursor.skip_spaces();
    cursor.expect("=");
    const std::vector<Item> items = read_items(cursor, scenario_.places);
    if (items.size() > attribute.parameters.size()) cursor.fail_at(items[3].location, "a channel has three parameters");
    for (size_t index = 0; index < items.size() && !cursor.failed(); ++index)
      attribute.parameters[index] = evaluate(cursor, items[index], 4).dword(0);
    scenario_.attributes.push_back(attribute);
  }

  /// ".tma = address(memory)"
  void read_trap_memory(Cursor& cursor) {
    cursor.expect("=");
    const std::vector<Item> items = read_items(cursor, scenario_.places);
    if (items.size() > 1) cursor.fail_at(items[1].location, "there is only one address");
    if (!cursor.failed()) scenario_.trap_memory_address = evaluate(cursor, items.front(), 8).bits;
  }

  /// ".buffer const weights f32[8] = index * 0.5"
  void read_buffer(Cursor& cursor) {
    Scenario::Buffer buffer{.is_constant = cursor.accept_word("const")};
    const std::string name = read_new_name(cursor);
    buffer.type = read_type(cursor);
    const unsigned bytes = buffer.type.bytes;
    size_t count = 0;
    if (cursor.accept('[')) {
      count = cursor.number(1, max_buffer_bytes / bytes, "the number of elements");
      cursor.expect("]");
    }
    std::vector<Item> items{{{Expression(Number())}, cursor.location()}};
    if (!cursor.at_end() || !count) {
      cursor.expect("=");
      items = read_items(cursor, scenario_.places);
    }
    for (const Item& item : items)
      check_fits(cursor, item, bytes);
    const std::vector<Expression> values = flattened(items);
    if (!count) count = std::min<size_t>(values.size(), max_buffer_bytes / bytes);
    if (values.size() > count)
      cursor.fail_at(items.back().location, "'{}' has {} elements, but {} values", name, count, values.size());

    // A faulty buffer is declared all the same, so that its uses cause no further errors.
    if (!cursor.failed()) fill(cursor, buffer, count, values);
    scenario_.places.push_back({name, buffer_window + buffer_spacing * (scenario_.places.size() + 1),
                                cursor.failed() ? 0 : static_cast<uint32_t>(count * bytes)});
    scenario_.buffers.push_back(std::move(buffer));
  }

  std::string read_new_name(Cursor& cursor) const {
    cursor.skip_spaces();
    const std::string_view name = cursor.peek_word();
    if (!is_letter(cursor.peek())) cursor.fail_expecting("the buffer's name");
    if (std::ranges::count(scenario_.places, name, &BufferPlace::name)) cursor.fail("'{}' is declared twice", name);
    if (scenario_.places.size() >= max_buffers) cursor.fail("there can be at most {} buffers", max_buffers);
    cursor.word();
    cursor.skip_spaces();
    return std::string(name);
  }

  static void fill(Cursor& cursor, Scenario::Buffer& buffer, size_t count, std::span<const Expression> values) {
    const unsigned bytes = buffer.type.bytes;
    buffer.contents.assign(divide_rounding_up(count * bytes, 4), Dword::poison());
    for (uint32_t index = 0; index < count; ++index) {
      const Expression& formula = values[index % values.size()];
      const std::optional<Number> number = formula.evaluate({index});
      if (!number) return cursor.fail_at(formula.location(), "this formula divides by zero for element {}", index);
      const Qword value = number->in_bytes(bytes, buffer.type.kind == ElementType::Kind::Float);
      for (unsigned done = 0; done < bytes; done += 4) {
        Dword& dword = buffer.contents[(index * bytes + done) / 4];
        dword = dword.with_field(index * bytes % 4 * 8, 8 * bytes, value.dword(done / 4));
      }
    }
  }

  /// ".print f16 %sum, v[2]"
  void read_format(Cursor& cursor) {
    const ElementType type = read_type(cursor);
    if (cursor.at_end()) return scenario_.formats.push_back({.type = type});
    do {
      if (cursor.peek() == '%' && !is_word_character(cursor.peek(1))) cursor.fail_expecting("a temporary");
      Scenario::Format format{.type = type, .location = cursor.location()};
      if (cursor.accept('%')) {
        format.subject = "%" + std::string(cursor.word());
      } else if (is_export_target(cursor.peek_word())) {
        format.subject = cursor.word();
      } else {
        format.range = read_register(cursor);
        format.subject = spell(format.range);
      }
      if (!cursor.failed()) scenario_.formats.push_back(std::move(format));
    } while (cursor.accept_comma());
  }

  Scenario scenario_;
  ShaderInfo info_;
};

/// The values of a program that a `.print` can name.
class KnownValues {
public:
  explicit KnownValues(const Program& program) : program_(program) {
    for (const Block& block : program.blocks) {
      for (const Instruction* instruction : block.instructions) {
        for (const Operand operand : instruction->operands())
          add(operand);
        for (const Definition result : instruction->definitions())
          add(Operand(result));
      }
    }
    if (const nir::Module* module = nir::module_of(program))
      for (const nir::Shader& shader : module->shaders)
        add_names(shader);
    std::ranges::sort(temporaries_);
  }

  /// Passes may split a tuple, so a register need only be touched. Before `ra`, any may yet be.
  bool has_subject_of(const Scenario::Format& format) const {
    if (format.subject.starts_with('%')) return std::ranges::binary_search(temporaries_, format.subject);
    return !format.range.bytes || !program_.has_registers() || registers_.intersects(format.range);
  }

  std::string suggestion_for(std::string_view subject) const {
    NearestName nearest(subject);
    if (subject.starts_with('%'))
      for (const std::string& name : temporaries_)
        nearest.consider(name);
    return nearest.suggestion();
  }

private:
  /// Selection keeps the names of values, but not their numbers.
  void add_names(const nir::Shader& shader) {
    for (const nir::Instruction* value : shader.body)
      if (const std::string_view name = shader.name_of(*value); !name.empty())
        temporaries_.push_back(fmt::format("%{}", name));
  }

  void add(Operand value) {
    if (value.is_temp()) temporaries_.push_back(spell(program_, value.temp()));
    if (value.has_reg()) registers_.add(value.range());
  }

  const Program& program_;
  std::vector<std::string> temporaries_;
  RegSet registers_;
};

}  // namespace

bool Scenario::check_formats(const Program& program, Diagnostics& diagnostics) const {
  if (formats.empty()) return true;
  const KnownValues known(program);
  const unsigned earlier_errors = diagnostics.error_count();
  for (const Format& format : formats)
    if (!known.has_subject_of(format))
      report(format.location,
             fmt::format("the program has no {} to print{}", format.subject, known.suggestion_for(format.subject)),
             diagnostics);
  return diagnostics.error_count() == earlier_errors;
}

std::string Scenario::directives_for(const Program& program) const {
  if (formats.empty()) return text;
  const KnownValues known(program);
  std::string directives = text;
  for (const Format& format : formats)
    if (known.has_subject_of(format))
      directives +=
          fmt::format(".print {}{}{}\n", name_of(format.type), format.subject.empty() ? "" : " ", format.subject);
  return directives;
}

void Scenario::report(Location location, std::string_view fault, Diagnostics& diagnostics) const {
  if (path.empty())
    diagnostics.error(location, "{}", fault);
  else
    diagnostics.error({}, "at {}:{}:{}, {}", path, location.line, location.column, fault);
}

std::optional<size_t> Scenario::buffer_at(uint64_t address) const {
  constexpr unsigned address_bits = 48;
  const uint64_t offset = (address - buffer_window) & low_bits(address_bits);
  const size_t index = offset / buffer_spacing - 1;
  return index < places.size() && offset % buffer_spacing < places[index].bytes ? std::optional(index) : std::nullopt;
}

Scenario read_scenario(std::span<const Cursor> directives) {
  ScenarioReader reader;
  for (const Cursor& cursor : directives)
    reader.read(cursor);
  return reader.finish();
}

Scenario read_scenario(Excerpt text, Diagnostics& diagnostics) {
  constexpr unsigned max_errors = 20;
  ScenarioReader reader;
  while (!text.empty() && diagnostics.error_count() < max_errors)
    if (Cursor cursor = text.take_line(diagnostics); !cursor.at_end()) reader.read(cursor);
  return reader.finish();
}

}  // namespace aco::emulator
