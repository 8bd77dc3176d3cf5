#include "driver/messages/reporter.h"

#include <algorithm>

#include "compiler/support/plural.h"
#include "driver/messages/expectations.h"

namespace aco {
namespace {

/// Past this many for one job, the input is probably not what the user took it for.
constexpr size_t max_messages = 50;

/// Removes the first message and its notes from the list, and returns them.
std::span<const Diagnostic> take_group(std::span<const Diagnostic>& messages) {
  size_t size = 1;
  while (size < messages.size() && messages[size].severity == Severity::Note)
    ++size;
  const std::span<const Diagnostic> group = messages.first(size);
  messages = messages.subspan(size);
  return group;
}

std::string identity_of(std::span<const Diagnostic> group) {
  std::string identity;
  for (const Diagnostic& message : group)
    identity += fmt::format("{}:{}:{}\n", message.location.line, message.location.column, message.message);
  return identity;
}

}  // namespace

Reporter::Reporter(std::span<const Part> parts, bool checks_expectations, Console& console)
    : parts_(parts), console_(console), collected_(checks_expectations ? parts.size() : 0) {
  for (size_t part = 0; part < parts.size(); ++part)
    deliver(part, parts[part].diagnostics.messages());
}

void Reporter::report(const Shader& shader, size_t part, const Diagnostics& diagnostics) {
  if (current_shader_ != &shader) already_said_ = {};
  current_shader_ = &shader;

  std::vector<Diagnostic> news;
  for (std::span<const Diagnostic> rest = diagnostics.messages(); !rest.empty();) {
    const std::span<const Diagnostic> group = take_group(rest);
    if (already_said_.insert(identity_of(group)).second) news.insert(news.end(), group.begin(), group.end());
  }
  deliver(part, news);
}

void Reporter::finish() {
  for (size_t part = 0; part < collected_.size(); ++part)
    print(part, check_expectations(parts_[part].text, collected_[part]).messages());
}

void Reporter::deliver(size_t part, std::span<const Diagnostic> messages) {
  if (collected_.empty())
    print(part, messages);
  else
    collected_[part].insert(collected_[part].end(), messages.begin(), messages.end());
}

void Reporter::print(size_t part, std::span<const Diagnostic> messages) {
  if (messages.empty()) return;
  if (std::ranges::count(messages, Severity::Error, &Diagnostic::severity)) console_.raise(ExitStatus::BadInput);

  const Source& source = *parts_[part].source;
  if (!printer_ || &printer_->source() != &source) printer_.emplace(source, console_.has_colour());
  std::string text;
  for (size_t shown = 0; shown < max_messages && !messages.empty(); ++shown)
    for (const Diagnostic& message : take_group(messages))
      text += printer_->format(message);
  if (!messages.empty())
    text += printer_->format(
        {Severity::Note, {}, counted(messages.size(), "more message is", "more messages are") + " not shown"});
  Console::show(text);
}

}  // namespace aco
