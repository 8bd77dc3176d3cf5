#include "compiler/pipeline/selection.h"

#include <algorithm>
#include <utility>

namespace aco {

void PassSelection::select_only(PassList passes) {
  only = std::move(passes);
  start = Point::before(*only.front());
  stop = Point::after(*only.back());
}

const Pass* PassSelection::find(std::string_view name) const {
  const auto own = std::ranges::find(added, name, &Pass::name);
  return own == added.end() ? find_pass(name, pipeline()) : *own;
}

bool PassSelection::is_enabled(const Pass& pass) const {
  return !(skips_optional && pass.is_optional) && std::ranges::count(disabled, &pass) == 0;
}

PassList PassSelection::between(Point from, Point to) const {
  PassList passes;
  for (const Pass& pass : from.passes_until(to))
    if (is_enabled(pass)) passes.push_back(&pass);
  for (const Pass* pass : added) {
    if (!is_enabled(*pass) || Point::before(*pass) < from || to < Point::after(*pass)) continue;
    const auto is_later = [&](const Pass* other) { return Point::after(*pass) < Point::after(*other); };
    passes.insert(std::ranges::find_if(passes, is_later), pass);
  }
  return passes;
}

PassList PassSelection::passes_from(Point from) const {
  if (only.empty()) return between(from, stop);
  PassList passes = only;
  std::erase_if(passes, [&](const Pass* pass) { return !is_enabled(*pass); });
  return passes;
}

bool PassSelection::reaches_emit() const {
  return stop == Point::last() && start != stop && is_enabled(all_passes().back());
}

std::optional<std::string> PassSelection::contradiction() const {
  if (!start) return std::nullopt;
  if (only.empty() && stop < *start)
    return fmt::format("the run would start {} but stop earlier, {}", start->describe(), stop.describe());

  Form form = start->form();
  for (const Pass* pass : passes_from(*start)) {
    if (pass->needs != form) return why_cannot_run(*pass, form);
    form = pass->leaves;
  }
  return std::nullopt;
}

}  // namespace aco
