#include "driver/diff/diff.h"

#include <algorithm>
#include <array>

#include "compiler/support/plural.h"
#include "driver/diff/image_dimensions.h"
#include "driver/diff/program_pair.h"
#include "driver/execute/verdict_text.h"
#include "driver/input/source_reader.h"
#include "driver/messages/reporter.h"
#include "driver/system/parallel.h"
#include "parser/versions/dialect.h"
#include "printer/ir_printer.h"

namespace aco {
namespace {

using emulator::Verdict;

constexpr std::string_view verdict_names[] = {"same", "different", "cannot tell"};
constexpr std::string_view side_names[] = {"the first program", "the second program"};

/// What a worker hands back. The programs themselves are freed by then.
struct Finding {
  Diagnostics diagnostics[2];
  bool lacks_gpu = false;
  /// Absent if a program could not be loaded.
  std::optional<Verdict> verdict;
  std::string explanation;
  /// For each side, a note that points into its file.
  std::optional<Diagnostic> notes[2];
  /// The instruction that a note means, where the file is a binary and has no line to quote.
  std::string quotes[2];
  std::optional<emulator::Coverage> coverage;
};

void record(const emulator::Comparison& comparison, Finding& finding) {
  finding.verdict = comparison.verdict;
  finding.explanation = comparison.difference ? describe_difference(*comparison.difference) : comparison.reason;
  for (unsigned side = 0; side < 2; ++side) {
    if (comparison.difference)
      finding.notes[side] = describe_output(*comparison.difference, side, side_names[side]);
    else if (comparison.line && comparison.program == side)
      finding.notes[side] = {Severity::Note, {comparison.line}, fmt::format("in {}", side_names[side])};
  }
}

std::string quote_instruction(const Program& program, uint32_t line) {
  std::string text;
  for (const Block& block : program.blocks) {
    const auto found = std::ranges::find(block.instructions, line, &Instruction::line);
    if (!line || found == block.instructions.end()) continue;
    print_instruction(text, program, **found);
    return std::string(trim(text)) + '\n';
  }
  return text;
}

class DiffRun {
public:
  DiffRun(const DiffRequest& request, std::span<Source> sources, Console& console)
      : request_(request),
        sources_(sources),
        console_(console),
        inventory_(sources, request.splits_file, request.source, request.threads),
        reporter_(inventory_.parts, false, console) {
    for (const Source& source : sources)
      printers_.emplace_back(source, false);
  }

  Verdict run() {
    if (!console_.has_failed()) plan();
    if (console_.has_failed()) return Verdict::CannotTell;
    map_in_order<Compiler>(
        pairings_.size(), request_.threads, [&](Compiler& compiler, size_t i) { return work(compiler, pairings_[i]); },
        [&](size_t i, const Finding& finding) { return deliver(pairings_[i], finding); });

    if (pairings_.size() > 1)
      console_.output(fmt::format("{} same, {} different, {} undecided{}\n", count(Verdict::Same),
                                  count(Verdict::Different), count(Verdict::CannotTell),
                                  failures_ ? fmt::format(", {} not compared", failures_) : ""));
    if (count(Verdict::Different)) return Verdict::Different;
    return count(Verdict::CannotTell) ? Verdict::CannotTell : Verdict::Same;
  }

private:
  size_t& count(Verdict verdict) { return counts_[static_cast<size_t>(verdict)]; }
  size_t file_of(const Shader& shader) const { return &inventory_.source_of(shader) - sources_.data(); }
  bool compares_dumps() const { return sources_.size() == 1 && !request_.splits_file; }

  void plan() {
    const std::span<const Shader> shaders = inventory_.shaders;
    if (sources_.size() == 2) {
      const size_t in_first = std::ranges::count_if(shaders, [&](const Shader& one) { return file_of(one) == 0; });
      plan_two_files(shaders.first(in_first), shaders.subspan(in_first));
    } else {
      pairings_ = request_.splits_file ? pair_neighbours(shaders) : pair_dumps(shaders, request_.includes_nir);
      apply_filter(0);
    }
    if (pairings_.empty())
      console_.fail(ExitStatus::BadInput, "--shader matches no shader; aco-run --list-shaders shows them");
    else if (std::ranges::none_of(pairings_,
                                  [](const Pairing& pair) { return pair.sides[0].dump && pair.sides[1].dump; }))
      console_.fail(ExitStatus::BadInput, "nothing to compare: {}", why_alone(pairings_.front()));
  }

  /// A file's only shader is compared with the other file's only, or only chosen, one whatever their sources are.
  void plan_two_files(std::span<const Shader> first, std::span<const Shader> second) {
    const unsigned longer = first.size() == 1 && second.size() > 1 ? 1 : 0;
    const std::span<const Shader> choices = longer ? second : first;
    const auto is_chosen = [&](const Shader& shader) { return request_.filter.accepts(shader); };
    if (std::min(first.size(), second.size()) == 1 && std::ranges::count_if(choices, is_chosen) == 1) {
      Pairing& pairing = pairings_.emplace_back(Pairing{last_dump_of(first.front()), last_dump_of(second.front())});
      pairing.sides[longer] = last_dump_of(*std::ranges::find_if(choices, is_chosen));
      return;
    }
    pairings_ = pair_by_source(first, second);
    if (request_.filter.number || request_.filter.pattern) apply_filter(longer);
  }

  void apply_filter(unsigned side) {
    std::erase_if(pairings_, [&](const Pairing& pairing) {
      return !pairing.sides[side].shader || !request_.filter.accepts(*pairing.sides[side].shader);
    });
  }

  /// Why a side has no dump.
  std::string why_alone(const Pairing& pairing) const {
    for (const Side& side : pairing.sides)
      if (side.shader && !side.dump)
        return fmt::format("shader {} of '{}' has no dump that can be executed", side.shader->number,
                           printable(inventory_.source_of(*side.shader).name));
    const size_t number = pairing.shader().number;
    if (request_.splits_file) return fmt::format("no part follows part {}", number);
    if (compares_dumps())
      return fmt::format(
          "shader {} has only one dump; give a second file, or a log taken with "
          "RADV_DEBUG=shaders,preoptir",
          number);
    const size_t file = file_of(pairing.shader());
    return fmt::format("no shader in '{}' has the source of shader {} of '{}'", printable(sources_[1 - file].name),
                       number, printable(sources_[file].name));
  }

  bool is_decoded(const Pairing& pairing, unsigned side) const {
    return pairing.sides[side].dump->kind == DumpKind::Disassembly ||
           is_binary(inventory_.source_of(*pairing.sides[side].shader));
  }

  Finding work(Compiler& compiler, const Pairing& pairing) const {
    if (!pairing.sides[0].dump || !pairing.sides[1].dump)
      return {.verdict = Verdict::CannotTell, .explanation = why_alone(pairing)};
    for (unsigned side = 0; side < 2; ++side) {
      const auto [shader, dump] = pairing.sides[side];
      if (const std::optional<Obstacle> obstacle = find_obstacle(shader->text, *dump)) {
        Finding finding{.verdict = Verdict::CannotTell, .explanation = obstacle->message};
        finding.notes[side] = {Severity::Note, obstacle->location, fmt::format("in {}", side_names[side])};
        return finding;
      }
    }
    std::array<Result, 2> loaded = load_pair(
        compiler, pairing, {.chip = request_.chip, .wave_size = request_.wave_size, .source = request_.source});
    Finding finding{.diagnostics = {std::move(loaded[0].diagnostics), std::move(loaded[1].diagnostics)},
                    .lacks_gpu = loaded[0].lacks_gpu && loaded[1].lacks_gpu};
    std::optional<Program>& first = loaded[0].program;
    std::optional<Program>& second = loaded[1].program;
    if (!first || !second) return finding;
    const bool is_first_decoded = is_decoded(pairing, 0);
    const bool knows_dimensions =
        is_first_decoded == is_decoded(pairing, 1) ||
        (is_first_decoded ? borrow_image_dimensions(*first, *second) : borrow_image_dimensions(*second, *first));
    emulator::Comparison comparison = emulator::compare_programs(*first, *second, request_.comparison);
    finding.coverage = std::move(comparison.coverage);
    if (comparison.difference && !knows_dimensions)
      comparison = {
          .verdict = Verdict::CannotTell,
          .reason =
              "the outputs differ, but before gfx10 machine code does not show how many addresses an image takes"};
    record(comparison, finding);
    for (unsigned side = 0; side < 2; ++side) {
      const std::optional<Diagnostic>& note = finding.notes[side];
      if (note && is_binary(inventory_.source_of(*pairing.sides[side].shader)))
        finding.quotes[side] = quote_instruction(side ? *second : *first, note->location.line);
    }
    return finding;
  }

  /// Returns whether it is worth going on.
  bool deliver(const Pairing& pairing, const Finding& finding) {
    if (finding.lacks_gpu) {
      console_.fail(ExitStatus::BadUsage, "no GPU for '{}': give --gfx, as in --gfx=gfx10.3, or a '.gfx' line",
                    inventory_.source_of(pairing.shader()).name);
      return false;
    }
    for (unsigned side = 0; side < 2; ++side)
      if (const Shader* shader = pairing.sides[side].shader) reporter_.report(*shader, finding.diagnostics[side]);
    if (!finding.verdict) {
      ++failures_;
      return true;
    }

    ++count(*finding.verdict);
    std::string text =
        fmt::format("{}{}{}{}\n", label_of(pairing), verdict_names[static_cast<size_t>(*finding.verdict)],
                    finding.explanation.empty() ? "" : ": ", finding.explanation);
    for (unsigned side = 0; side < 2; ++side)
      if (const std::optional<Diagnostic>& note = finding.notes[side])
        text += printers_[file_of(*pairing.sides[side].shader)].format(*note) + finding.quotes[side];
    if (finding.coverage) text += describe_coverage(*finding.coverage, *pairing.sides[0].shader);
    return console_.output(text);
  }

  std::string describe_coverage(const emulator::Coverage& coverage, const Shader& shader) {
    std::string text = fmt::format("coverage: {} of {} of the first program ran\n", coverage.executed,
                                   counted(coverage.total, "instruction"));
    for (const uint32_t line : coverage.missed_lines)
      text += printers_[file_of(shader)].format({Severity::Note, {line}, "no seed reached this"});
    return text;
  }

  /// What sets a pair apart from the others: "shader 2 (FS PIXEL_SHADER source=5f3a09c1), isel and ra: ".
  std::string label_of(const Pairing& pairing) const {
    const auto& [first, second] = pairing.sides;
    if (request_.splits_file) return fmt::format("line {}: ", inventory_.parts[first.shader->part].text.first_line);
    if (inventory_.shaders.size() == 2 && sources_.size() == 2) return "";
    const Shader& shader = pairing.shader();
    std::string label = fmt::format("shader {}", shader.number);
    if (sources_.size() == 2 && first.shader && second.shader)
      label = fmt::format("shaders {} and {}", first.shader->number, second.shader->number);
    label += fmt::format(" ({})", printable(shader.text.identity()));
    if (first.dump && second.dump)
      label += fmt::format(", {} and {}", name_of(first.dump->kind), name_of(second.dump->kind));
    return label + ": ";
  }

  const DiffRequest& request_;
  std::span<const Source> sources_;
  Console& console_;
  const Inventory inventory_;
  Reporter reporter_;
  /// For each file. They quote lines on standard output.
  std::vector<DiagnosticPrinter> printers_;
  std::vector<Pairing> pairings_;
  size_t counts_[std::size(verdict_names)] = {};
  size_t failures_ = 0;
};

}  // namespace

Verdict run_diff(const DiffRequest& request, Console& console) {
  std::vector<Source> sources = read_sources(request.files, console);
  return console.has_failed() ? Verdict::CannotTell : DiffRun(request, sources, console).run();
}

}  // namespace aco
