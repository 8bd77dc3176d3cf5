#include "bench/gen/writer.h"

#include <algorithm>
#include <cassert>
#include <charconv>

namespace aco::gen {
namespace {

/// The first row of a name that the target reaches holds.
struct Macro {
  std::string_view name;
  Level since;
  std::string_view pattern;
};

// Each lane owns the 16 bytes at %address in every kilobyte of memory, so that no accesses race.
constexpr Macro macros[] = {
    {"input", Level::Gfx6, "%input, %address, 0 offen offset:{1..3*1024} storage:buffer semantics:private,reorder"},
    {"output", Level::Gfx6, "%output, %address, %o"},
    {"stored", Level::Gfx6, "offen disable_wqm storage:buffer"},
    {"atomic", Level::Gfx6, "semantics:volatile,atomic,rmw"},
    {"operation", Level::Gfx6, "{add|sub|and|or|xor|umin|smax|swap}"},
    {"returns", Level::Gfx12, "atomic_return"},
    {"returns", Level::Gfx6, "glc"},
    {"float", Level::Gfx6, "{0.5|1.0|-1.0|2.0|-4.0|0.25|3.25|-1.5|0.75|10.0}"},
    {"lds_bound", Level::Gfx9, ""},
    {"lds_bound", Level::Gfx6, "s1: %m:m0 = p_parallelcopy -1\n"},
    {"lds", Level::Gfx9, " storage:shared"},
    {"lds", Level::Gfx6, ", %m:m0 storage:shared"},
    {"private", Level::Gfx6, "storage:scratch semantics:private"},
    {"add", Level::Gfx9, " = v_add_u32"},
    {"add", Level::Gfx6, ", lm: %y = v_add_co_u32"},
    {"e64_gfx10", Level::Gfx10, "_e64"},
    {"e64_gfx10", Level::Gfx6, ""},
    {"e64_gfx8", Level::Gfx8, "_e64"},
    {"e64_gfx8", Level::Gfx6, ""},
    {"all_lanes", Level::Gfx10, "bound_ctrl:1 fi"},
    {"all_lanes", Level::Gfx6, "bound_ctrl:1"},
    {"image", Level::Gfx6, "%i = s_load_dwordx8 %table, 64\n"},
    {"sampler", Level::Gfx6, "{image}%s = s_load_dwordx4 %table, 96\n"},
    {"reduced32", Level::Gfx6, ", lm: %p, s1: %q, %r:scc, lm: %s:vcc"},
    {"reduced64", Level::Gfx6, ", lm: %p, s2: %q, %r:scc, lm: %s:vcc"},
    {"integer_op", Level::Gfx6, "op:{iadd|iadd|imul|imin|imax|umin|umax|iand|ior|ixor}"},
    {"float_op", Level::Gfx6, "op:{fadd|fmin|fmax}"},
    {"scan", Level::Gfx6, "p_{inclusive|exclusive}_scan"},
};

bool is_lower(char letter) { return letter >= 'a' && letter <= 'z'; }

/// Reads the number at the start of `text`, and drops it and the separator after it.
unsigned take_number(std::string_view& text) {
  unsigned number = 1;
  text.remove_prefix(std::from_chars(text.begin(), text.end(), number).ptr - text.begin());
  text.remove_prefix(std::min(text.find_first_not_of(".*"), text.size()));
  return number;
}

}  // namespace

struct Writer::Expansion {
  std::string text;
  std::array<Value, 26> locals{};
  std::vector<std::pair<Type, Value>> results;
  unsigned choice = 0;

  Value& local(char letter) { return locals[letter - 'a']; }
  void add(Value value) { text.append("%").append(std::to_string(value)); }
};

Writer::Writer(const Target& target, Random& random, unsigned max_pool, bool may_use_unit_test)
    : target_(target),
      random_(random),
      max_pool_(max_pool),
      may_use_unit_test_(may_use_unit_test),
      is_precise_(random.percent(30)) {}

// ---- Text ----

std::string Writer::indented(std::string_view line) const {
  constexpr size_t deepest = 16;
  return std::string(2 * std::min(scopes_.size() - 1, deepest), ' ').append(line).append("\n");
}

size_t Writer::write_line(std::string_view line) {
  lines_.push_back(indented(line));
  return lines_.size() - 1;
}

void Writer::add_after(size_t index, std::string_view line) { lines_[index] += indented(line); }

std::string Writer::text() const {
  std::string text;
  for (const std::string& line : lines_)
    text += line;
  return text;
}

// ---- Patterns ----

void Writer::write(std::string_view pattern, Value subject) {
  Expansion expansion;
  expansion.local('x') = subject;
  expand(pattern, expansion);
  if (const Value place = expansion.local('o'); place && pattern.find("{output}") != std::string_view::npos)
    write_line("s1: %" + std::to_string(place) + " = p_parallelcopy " + std::to_string(1024 * outputs_++));
  for (std::string_view rest = expansion.text; !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    write_line(with_precision(line));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
  }
  for (const auto& [type, value] : expansion.results) {
    offer(type, value);
    trim_pool(type);
  }
}

/// Where some float operations promise to keep NaNs, inputs include them, and those that do not promise it are
/// undefined.
std::string Writer::with_precision(std::string_view line) {
  const size_t equals = line.find(" = ");
  if (equals == std::string_view::npos) return std::string(line);
  const std::string_view opcode = line.substr(equals, line.find(' ', equals + 3) - equals);
  const bool is_float = std::ranges::any_of(std::array{"_f16", "_f32", "_f64"},
                                            [&](const char* type) { return opcode.find(type) != opcode.npos; });
  const char* flags = !is_float ? "" : is_precise_ ? "(precise)" : random_.percent(20) ? "(SzPreserve)" : "";
  return std::string(line).insert(line.find('%'), flags);
}

void Writer::expand(std::string_view pattern, Expansion& expansion) {
  for (size_t at = 0; at < pattern.size(); ++at) {
    if (pattern[at] == '{') {
      const size_t end = pattern.find('}', at);
      expand_field(pattern.substr(at + 1, end - at - 1), expansion);
      at = end;
    } else if (pattern[at] == '%' && is_lower(pattern[at + 1]) &&
               (at + 2 == pattern.size() || !is_lower(pattern[at + 2]))) {
      Value& local = expansion.local(pattern[++at]);
      if (!local) local = new_value();
      expansion.add(local);
    } else {
      expansion.text += pattern[at];
    }
  }
}

void Writer::expand_field(std::string_view field, Expansion& expansion) {
  if (const size_t bars = std::ranges::count(field, '|')) {
    if (field.starts_with('='))
      field.remove_prefix(1);
    else
      expansion.choice = random_.below(bars + 1);
    for (unsigned skipped = 0; skipped < expansion.choice; ++skipped)
      field.remove_prefix(field.find('|') + 1);
    expansion.text += field.substr(0, field.find('|'));
  } else if (field.find("..") != std::string_view::npos) {
    const unsigned least = take_number(field);
    const unsigned most = take_number(field);
    expansion.text += std::to_string(random_.between(least, most) * take_number(field));
  } else if (field == "wave" || field == "last_lane") {
    expansion.text += std::to_string(target_.wave_size() - (field == "last_lane"));
  } else {
    const Macro* macro = std::ranges::find_if(
        macros, [&](const Macro& each) { return each.name == field && each.since <= target_.level(); });
    macro != std::end(macros) ? expand(macro->pattern, expansion) : expand_value(field, expansion);
  }
}

void Writer::expand_value(std::string_view field, Expansion& expansion) {
  const bool is_result = field.starts_with('>');
  field.remove_prefix(is_result);
  const std::string_view name = field.substr(0, field.find(':'));
  const TypeInfo* info = std::ranges::find(types, name, &TypeInfo::name);
  assert(info != std::end(types));
  const auto type = static_cast<Type>(info - types);
  const Value value = is_result ? new_value() : take(type);
  if (name != field) expansion.local(field.back()) = value;
  if (is_result) {
    expansion.results.emplace_back(type, value);
    expansion.text.append(info->reg_class).append(": ");
  }
  expansion.add(value);
}

// ---- Values ----

Value Writer::new_value() {
  is_read_.push_back(false);
  return static_cast<Value>(is_read_.size() - 1);
}

void Writer::offer(Type type, Value value) { pools_[static_cast<size_t>(type)].push_back(value); }

void Writer::trim_pool(Type type) {
  std::vector<Value>& pool = pools_[static_cast<size_t>(type)];
  const unsigned first = scopes_.back()[static_cast<size_t>(type)];
  while (pool.size() - first > max_pool_) {
    const auto place = pool.begin() + first + random_.below(max_pool_);
    const Value dropped = *place;
    pool.erase(place);
    observe(type, dropped);
  }
}

Value Writer::take(Type type) {
  const std::vector<Value>& pool = pools_[static_cast<size_t>(type)];
  // Reading one value again and again would hide operands that a pass mixes up.
  if (pool.empty() || (pool.size() < 3 && type < Type::Linear1 && is_read_[pool.back()] && random_.percent(40)))
    write(info_of(type).source);
  Value value = pool.back();
  for (unsigned tries = 0; tries < 3 && (is_read_[value] || random_.percent(30)); ++tries)
    value = random_.pick(pool);
  is_read_[value] = true;
  return value;
}

void Writer::observe(Type type, Value value) {
  if (is_read_[value]) return;
  is_read_[value] = true;
  // A store in a loop shows only its last value, and the inactive lanes of a mask mean nothing.
  const bool is_direct = may_use_unit_test_ && type != Type::Bool && random_.percent(80);
  write(is_direct ? "p_unit_test %x" : info_of(type).sink, value);
}

void Writer::retire(Type type) {
  for (const Value value : pools_[static_cast<size_t>(type)])
    write(info_of(type).sink, value);
  pools_[static_cast<size_t>(type)].clear();
}

void Writer::open_scope() {
  std::ranges::transform(pools_, scopes_.emplace_back().begin(),
                         [](const std::vector<Value>& pool) { return static_cast<uint32_t>(pool.size()); });
}

void Writer::flush_scope() {
  for (size_t type = 0; type < type_count; ++type)
    for (size_t index = scopes_.back()[type]; index < pools_[type].size(); ++index)
      observe(static_cast<Type>(type), pools_[type][index]);
}

void Writer::close_scope() {
  for (size_t type = 0; type < type_count; ++type)
    pools_[type].resize(scopes_.back()[type]);
  scopes_.pop_back();
}

}  // namespace aco::gen
