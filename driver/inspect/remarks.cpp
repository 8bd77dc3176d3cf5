#include "driver/inspect/remarks.h"

#include <algorithm>

#include "compiler/codec/machine_code.h"
#include "compiler/nir/module.h"
#include "compiler/support/plural.h"
#include "driver/front/lines.h"
#include "driver/messages/diagnostic_printer.h"

namespace aco {
namespace {

size_t size_of(const Program& program) {
  size_t size = 0;
  for (const Block& block : program.blocks)
    size += block.instructions.size();
  if (const nir::Module* module = nir::module_of(program))
    for (const nir::Shader& shader : module->shaders)
      size += shader.body.size() - std::ranges::count_if(shader.body, &nir::Instruction::is_marker);
  return size;
}

}  // namespace

void RemarkObserver::before(const Pass& pass, const Program& program) {
  const auto matches = [&](std::string_view name) { return !name.empty() && filter_.matches_all_of(name); };
  pass_ = pass.name;
  is_picked_ = matches(pass.name) || std::ranges::any_of(pass.aliases, matches);
  size_before_ = size_of(program);
  uses_of_rules_.clear();
}

void RemarkObserver::after(const Pass& pass, Program& program, PassContext& /*context*/) {
  empty_inbox();
  if (!is_picked_ || !pass.applies_to(program.target.chip())) return;
  std::string summary = fmt::format("{} -> {}", size_before_, counted(size_of(program), "instruction"));
  for (const auto& [rule, uses] : uses_of_rules_)
    summary += fmt::format(", {} x '{}'", uses, rule);
  if (!subject_.empty()) summary += fmt::format(" (gfx={} {})", short_name_of(program.target.chip()), subject_);
  say({}, summary);
}

void RemarkObserver::note_rewrite(std::string_view rule, Location location) {
  empty_inbox();
  if (!is_picked_ && !filter_.matches_all_of(rule)) return;
  say(location, fmt::format("rewrite {} is '{}'", count(), rule));
  const auto known = std::ranges::find_if(uses_of_rules_, [&](const auto& entry) { return entry.first == rule; });
  if (known == uses_of_rules_.end())
    uses_of_rules_.emplace_back(rule, 1);
  else
    ++known->second;
}

void RemarkObserver::empty_inbox() {
  if (is_picked_)
    for (const Diagnostic& remark : inbox_.messages())
      say(remark.location, remark.message);
  inbox_ = {};
}

void RemarkObserver::say(Location location, std::string_view message) {
  has_spoken_ = true;
  const auto [file, line] = locate(source_, location.line);
  std::string place;
  if (line != 0) place = is_binary(source_) ? fmt::format("+{:#x}", offset_for_line(line)) : fmt::format(":{}", line);
  text_ += printable(fmt::format("{}{}: remark: {}: {}", file.name, place, pass_, message)) + '\n';
}

}  // namespace aco
