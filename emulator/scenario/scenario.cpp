#include "emulator/scenario/scenario.h"

#include <algorithm>
#include <bit>
#include <set>

#include "compiler/ir/names.h"
#include "compiler/nir/abi/layout.h"
#include "compiler/nir/module.h"
#include "compiler/support/arithmetic.h"
#include "compiler/support/plural.h"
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
    enum class Directive : uint8_t {
      Argument,
      Buffer,
      Dispatch,
      Print,
      Steps,
      Workgroup,
      FloatMode,
      Attribute,
      Tma,
      Abi,
      Bind,
      Push,
      Vertex,
      Draw,
      Pixels
    };
    constexpr std::string_view names[] = {"arg",       "buffer",     "dispatch",  "print", "steps",
                                          "workgroup", "float_mode", "attribute", "tma",   "abi",
                                          "bind",      "push",       "vertex",    "draw",  "pixels"};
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
    case Directive::Abi: abi(); break;
    case Directive::Bind: read_binding(cursor); break;
    case Directive::Push: read_push_constants(cursor); break;
    case Directive::Vertex: read_vertex_buffer(cursor); break;
    case Directive::Draw: read_draw(cursor); break;
    case Directive::Pixels: read_pixels(cursor); break;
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
      cursor.fail_at(items.back().location, "'{}' has {}, but {} values", name, counted(count, "element"),
                     values.size());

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

  // ---- The ABI ----

  Scenario::Abi& abi() { return scenario_.abi ? *scenario_.abi : scenario_.abi.emplace(Scenario::Abi{}); }

  static uint32_t read_count(Cursor& cursor, uint32_t lowest, uint32_t highest, std::string_view what) {
    return static_cast<uint32_t>(cursor.number(lowest, highest, what));
  }

  /// "= data", "= data, 16" with a stride, or a list of dwords.
  std::vector<Dword> read_descriptor(Cursor& cursor, size_t max_dwords, bool needs_stride) const {
    cursor.skip_spaces();
    cursor.expect("=");
    cursor.skip_spaces();
    std::vector<Dword> dwords;
    if (is_letter(cursor.peek()) && cursor.peek(cursor.peek_word().size()) != '(') {
      const BufferPlace buffer = read_buffer_name(cursor, scenario_.places);
      const bool has_stride = cursor.accept_comma();
      if (needs_stride && !has_stride) cursor.fail_expecting("a comma and the bytes from one vertex to the next");
      for (const uint32_t bits :
           descriptor_of(buffer, has_stride ? read_count(cursor, 0, max_stride, "the stride") : 0))
        dwords.push_back({bits});
      return dwords;
    }
    const Location place = cursor.location();
    for (const Expression& part : flattened(read_items(cursor, scenario_.places)))
      dwords.push_back(evaluate(cursor, {{part}, part.location()}, 4).dword(0));
    if (dwords.size() > max_dwords)
      cursor.fail_at(place, "there is room for {} dwords, not {}", max_dwords, dwords.size());
    return dwords;
  }

  /// ".bind 0.1[2] = data"
  void read_binding(Cursor& cursor) {
    const Location place = cursor.location();
    const uint32_t set = read_count(cursor, 0, nir::abi::max_sets - 1, "the set");
    cursor.expect(".");
    const uint32_t binding = read_count(cursor, 0, AbiTables::max_bindings - 1, "the binding");
    uint32_t address = AbiTables::address_of_set(set) + nir::abi::binding_bytes * binding;
    if (cursor.accept('[')) {
      const uint32_t element = read_count(cursor, 0, AbiTables::max_elements - 1, "the element");
      cursor.expect("]");
      if (bound_.contains(address) && !arrays_.contains(address)) cursor.fail_at(place, "this binding is not an array");
      if (cursor.failed()) return;
      bound_.insert(address);
      arrays_.insert(address);
      const std::optional<uint32_t> elements = abi().tables.elements_of(address);
      if (!elements) cursor.fail_at(place, "at most {} bindings can be arrays", AbiTables::max_arrays);
      address = elements.value_or(0) + nir::abi::binding_bytes * element;
    }
    if (!bound_.insert(address).second) cursor.fail_at(place, "this is bound twice");
    const std::vector<Dword> dwords = read_descriptor(cursor, nir::abi::binding_bytes / 4, false);
    if (!cursor.failed()) abi().tables.write(address, dwords);
  }

  /// ".vertex 2 = colors, 16"
  void read_vertex_buffer(Cursor& cursor) {
    const uint32_t location = read_count(cursor, 0, nir::abi::max_vertex_attributes - 1, "the attribute's location");
    const std::vector<Dword> dwords = read_descriptor(cursor, 4, true);
    if (!cursor.failed()) abi().tables.write(AbiTables::vertex_buffers + 16 * location, dwords);
  }

  /// ".push f32 = 1.0, 2.0". The values follow those of the last such line, aligned to their size.
  void read_push_constants(Cursor& cursor) {
    Scenario::Buffer values{.type = read_type(cursor)};
    const unsigned bytes = values.type.bytes;
    cursor.expect("=");
    const Location place = cursor.location();
    const std::vector<Item> items = read_items(cursor, scenario_.places);
    for (const Item& item : items)
      check_fits(cursor, item, bytes);
    const std::vector<Expression> formulas = flattened(items);
    const uint32_t start = round_up(abi().push_bytes, bytes);
    if (start + formulas.size() * bytes > AbiTables::max_push_bytes)
      cursor.fail_at(place, "push constants have at most {} bytes", AbiTables::max_push_bytes);
    if (!cursor.failed()) fill(cursor, values, formulas.size(), formulas);
    if (cursor.failed()) return;
    abi().push_bytes = start + static_cast<uint32_t>(formulas.size() * bytes);
    for (uint32_t byte = 0; start + byte < abi().push_bytes; ++byte)
      abi().tables.write_byte(AbiTables::push_constants + start + byte,
                              values.contents[byte / 4].field(byte % 4 * 8, 8));
  }

  /// ".draw 6, 2, 100, 1", in the order of vkCmdDraw.
  void read_draw(Cursor& cursor) {
    const Location place = cursor.location();
    Scenario::Abi& draw = abi();
    draw.vertices = read_count(cursor, 1, AbiTables::max_vertices, "the number of vertices");
    draw.instances =
        cursor.accept_comma() ? read_count(cursor, 1, AbiTables::max_vertices, "the number of instances") : 1;
    draw.first_vertex = cursor.accept_comma() ? read_count(cursor, 0, UINT32_MAX, "the first vertex") : 0;
    draw.first_instance = cursor.accept_comma() ? read_count(cursor, 0, UINT32_MAX, "the first instance") : 0;
    if (draw.vertices * draw.instances > AbiTables::max_vertices)
      cursor.fail_at(place, "all instances together have at most {} vertices", AbiTables::max_vertices);
  }

  /// ".pixels 4, 2"
  void read_pixels(Cursor& cursor) {
    constexpr uint32_t max_side = 32;
    abi().pixels[0] = read_count(cursor, 1, max_side, "the width");
    abi().pixels[1] = cursor.accept_comma() ? read_count(cursor, 1, max_side, "the height") : 1;
  }

  Scenario scenario_;
  /// The addresses that `.bind` has filled, and those among them that point to elements.
  std::set<uint32_t> bound_;
  std::set<uint32_t> arrays_;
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
