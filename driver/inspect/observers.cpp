#include "driver/inspect/observers.h"

#include <algorithm>

#include "driver/inspect/line_diff.h"
#include "printer/ir_printer.h"
#include "printer/liveness_printer.h"

namespace aco {
namespace {

/// The program's text with the `.after` line of another pass, which would otherwise always differ.
std::string print_as_after(Program& program, std::string_view pass) {
  std::string text;
  std::swap(program.last_pass, pass);
  print_program(text, program);
  std::swap(program.last_pass, pass);
  return text;
}

}  // namespace

void PrintingObserver::print(const Program& program) {
  if (request_.liveness)
    print_with_liveness(text_, program);
  else
    print_program(text_, program);
}

void PrintingObserver::print_title(std::string_view what, const Pass& pass, const Program& program) {
  text_ += fmt::format("; *** {} {}", what, pass.name);
  if (!subject_.empty()) text_ += fmt::format(": gfx={} {}", short_name_of(program.target.chip()), subject_);
  text_ += " ***\n";
}

void PrintingObserver::before(const Pass& pass, const Program& program) {
  if (std::ranges::count(request_.before, &pass)) {
    print_title("IR before", pass, program);
    print(program);
  }
  if (request_.changes) {
    previous_.clear();
    print_program(previous_, program);
    previous_pass_ = program.last_pass;
  }
}

void PrintingObserver::after(const Pass& pass, Program& program, PassContext& /*context*/) {
  if (request_.changes) {
    const std::string diff = unified_diff(previous_, print_as_after(program, previous_pass_));
    print_title(diff.empty() ? "No change by" : "Changes by", pass, program);
    text_ += request_.colour ? colour_diff(diff) : diff;
  }
  if (std::ranges::count(request_.after, &pass)) {
    print_title("IR after", pass, program);
    print(program);
  }
}

TimingObserver::Total& TimingObserver::total_of(const Pass& pass) {
  const auto place = std::ranges::find_if(totals_, [&](const Total& total) {
    return total.pass == &pass || Point::after(pass) < Point::after(*total.pass);
  });
  return place != totals_.end() && place->pass == &pass ? *place : *totals_.insert(place, {&pass});
}

void TimingObserver::before(const Pass& /*pass*/, const Program& /*program*/) {
  start_ = std::chrono::steady_clock::now();
}

void TimingObserver::after(const Pass& pass, Program& program, PassContext& /*context*/) {
  if (!pass.applies_to(program.target.chip())) return;
  const std::chrono::nanoseconds time = std::chrono::steady_clock::now() - start_;
  Total& total = total_of(pass);
  total.time += time;
  ++total.runs;
}

void TimingObserver::add(const TimingObserver& other) {
  for (const Total& theirs : other.totals_) {
    Total& total = total_of(*theirs.pass);
    total.runs += theirs.runs;
    total.time += theirs.time;
  }
}

std::string TimingObserver::report() const {
  using Microseconds = std::chrono::duration<double, std::micro>;
  Microseconds sum{};
  for (const Total& total : totals_)
    sum += total.time;

  std::string text = fmt::format("{:<24}{:>8}{:>14}{:>8}\n", "pass", "runs", "microseconds", "share");
  for (const Total& total : totals_) {
    const Microseconds time = total.time;
    text += fmt::format("{:<24}{:>8}{:>14.1f}{:>7.1f}%\n", total.pass->name, total.runs, time.count(),
                        sum.count() > 0 ? 100 * time / sum : 0);
  }
  return text + fmt::format("{:<32}{:>14.1f}\n", "total", sum.count());
}

}  // namespace aco
