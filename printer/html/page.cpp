#include "printer/html/page.h"

#include <algorithm>
#include <utility>

#include "compiler/analysis/liveness.h"
#include "compiler/analysis/register_budget.h"
#include "compiler/analysis/resources.h"
#include "compiler/verify/verify.h"
#include "printer/asm_printer.h"

namespace aco {
namespace {

struct PageFile {
  std::string_view name;
  std::string_view content;
};

constexpr PageFile page_files[] = {
#include "printer/html/page_files.inc"
};

std::string_view content_of(std::string_view name) {
  return std::ranges::find(page_files, name, &PageFile::name)->content;
}

/// In the template, `{{NAME}}` stands for the file of that name, and `{{data}}` for the JSON.
void fill_template(std::string& text, std::string_view data) {
  std::string_view rest = content_of("page.html");
  for (size_t start = rest.find("{{"); start != std::string_view::npos; start = rest.find("{{")) {
    const size_t end = rest.find("}}", start);
    const std::string_view name = rest.substr(start + 2, end - start - 2);
    text.append(rest.substr(0, start)).append(name == "data" ? data : content_of(name));
    rest.remove_prefix(end + 2);
  }
  text += rest;
}

using Bank = int32_t RegisterDemand::*;

/// Pairs of a number of registers and the waves that fit with so many, wherever one more register would cost a wave.
/// The last pair is at the limit.
void write_steps(JsonWriter& json, const RegisterBudget& budget, Bank bank) {
  const auto waves_with = [&](int32_t registers) {
    RegisterDemand demand;
    demand.*bank = registers;
    return budget.waves_for(demand);
  };
  const int32_t limit = budget.limit().*bank;
  json.key("steps").open('[');
  for (int32_t registers = 1; registers <= limit; ++registers)
    if (registers == limit || waves_with(registers + 1) != waves_with(registers))
      json.open('[').value(registers).value(waves_with(registers)).close(']');
  json.close(']');
}

/// Analyses a copy, since the analysis marks the instructions.
void write_demand(JsonWriter& json, const Program& program) {
  Program copy = program.clone();
  Arena arena;
  Diagnostics faults;
  PassContext context{faults, arena};
  verify_structure(copy, context);
  if (faults.has_errors()) return;

  const Liveness liveness(copy, arena);
  const RegisterBudget budget(copy);
  for (const auto& [name, bank] : {std::pair("vgprs", &RegisterDemand::vgprs), {"sgprs", &RegisterDemand::sgprs}}) {
    json.break_line().key(name).open('{').key("demand").open('[');
    for (const Block& block : copy.blocks)
      for (const RegisterDemand demand : liveness.demands(block.id))
        json.value(demand.*bank);
    write_steps(json.close(']'), budget, bank);
    json.close('}');
  }
}

void write_allocation(JsonWriter& json, const Program& program) {
  const Resources used = resources_of(program);
  json.break_line().key("allocation").open('{').key("vgprs").value(used.vgprs).key("sgprs").value(used.sgprs);
  json.key("waves").value(occupancy(program.target, used)).close('}');
}

/// Each line is a pair: its text, and the number of the instruction that it spells, or -1.
void write_assembly(JsonWriter& json, const Program& program) {
  std::string text;
  std::vector<TextRange> ranges;
  print_assembly(text, program, &ranges);
  json.break_line().key("bytes").value(program.binary.code_bytes).key("assembly").open('[');
  size_t instruction = 0;
  for (size_t start = 0; start < text.size();) {
    const size_t end = std::min(text.find('\n', start), text.size());
    while (instruction < ranges.size() && ranges[instruction].end <= start)
      ++instruction;
    const bool is_spelled = instruction < ranges.size() && ranges[instruction].start == start;
    if (text[start] == '\t') ++start;
    json.break_line().open('[').value(std::string_view(text).substr(start, end - start));
    json.value(is_spelled ? static_cast<int64_t>(instruction) : -1).close(']');
    start = end + 1;
  }
  json.close(']');
}

}  // namespace

void HtmlPage::add_stage(const Program& program, std::string_view summary, bool is_chosen) {
  renames_.observe(program);
  stages_.break_line().open('{').key("name").value(program.last_pass.empty() ? "start" : program.last_pass);
  stages_.key("summary").value(summary).key("chosen").value(is_chosen ? 1 : 0);
  write_lines(write_blocks(stages_, program));
  if (program.form != Form::Input && program.form <= Form::Allocated) write_demand(stages_, program);
  stages_.close('}');
}

void HtmlPage::write_lines(std::vector<PageLine> lines) {
  std::vector<KnownText> texts;
  std::vector<uint32_t> origins;
  stages_.break_line().key("texts").open('[');
  for (auto& [text, origin] : lines) {
    const auto known = std::ranges::lower_bound(known_texts_, text, {}, &KnownText::text);
    const bool is_new = known == known_texts_.end() || known->text != text;
    if (is_new) texts_.break_line().value(text);
    texts.push_back({std::move(text), is_new ? text_count_++ : known->number});
    stages_.value(texts.back().number);
    origins.push_back(origin);
  }
  stages_.close(']').break_line().key("origins").array(origins);
  std::ranges::stable_sort(texts, {}, &KnownText::text);
  known_texts_ = std::move(texts);
}

void HtmlPage::print(std::string& text, const Program& program, const PageSubject& subject) {
  JsonWriter json;
  json.open('{').key("file").value(subject.file).key("shader").value(subject.shader);
  json.key("gpu").value(short_name_of(program.target.chip())).key("wave").value(program.target.wave_size());
  json.break_line().key("firstLine").value(subject.first_line).key("source").open('[');
  for (const std::string_view line : subject.lines)
    json.break_line().value(line);
  json.close(']').break_line().key("texts").open('[').splice(texts_).close(']');
  json.break_line().key("stages").open('[').splice(stages_).close(']');
  json.break_line().key("families").open('[');
  for (const std::vector<std::string>& names : renames_.families(program))
    json.break_line().array(names);
  json.close(']');
  if (program.has_registers()) write_allocation(json, program);
  if (!program.binary.words.empty()) write_assembly(json, program);
  fill_template(text, json.close('}').text());
}

}  // namespace aco
