// Delta debugging (Zeller and Hildebrandt, 2002), without its complements. Each edit is tried on all its places at
// once, then on halves, and so on down to single places. Chunks go from the end of the program to its start, so that a
// value's readers are gone when its turn comes. Rounds of all edits repeat until one gains nothing. Every step makes
// the program smaller by one fixed measure, so the search ends.

#include "bench/reduce/search.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "bench/reduce/edits.h"
#include "bench/reduce/nir/edits.h"
#include "bench/reduce/values.h"
#include "compiler/nir/module.h"

namespace aco::reduce {
namespace {

/// The first round tries only long chunks of the coarse edits.
struct Repertoire {
  std::span<const Edit* const> coarse;
  std::span<const Edit* const> all;
};

const Edit* const coarse_edits[] = {&remove_regions, &fold_branches, &remove_instructions};
const Edit* const all_edits[] = {&remove_instructions, &remove_regions,  &fold_branches, &hoist_regions,
                                 &bypass_instructions, &remove_results,  &merge_tests,   &simplify_operands,
                                 &clear_modifiers,     &clear_directives};
const Edit* const coarse_nir_edits[] = {&clear_nir_divergence, &remove_nir_functions, &remove_nir_regions,
                                        &remove_nir_instructions};
const Edit* const all_nir_edits[] = {&remove_nir_instructions, &remove_nir_regions,   &bypass_nir_instructions,
                                     &make_nir_constants,      &clear_nir_divergence, &clear_nir_modifiers,
                                     &clear_nir_header,        &remove_nir_arguments, &remove_nir_functions};

/// The description of a shader part has nothing to take away.
Repertoire repertoire_for(const Program& program) {
  if (nir::module_of(program)) return {coarse_nir_edits, all_nir_edits};
  return program.form == Form::Input ? Repertoire() : Repertoire{coarse_edits, all_edits};
}

/// A weight, and then the length of the text. An instruction outweighs the source and the sink that may replace it.
using Size = std::pair<size_t, size_t>;

Size size_of(const Program& program, const std::string& text) {
  if (nir::module_of(program)) return {weight_of_nir(program), text.size()};
  constexpr size_t heavy = 3;
  size_t weight = heavy * program.blocks.size() + (program.info.software_stages != ShaderInfo().software_stages);
  for (const Block& block : program.blocks)
    for (const Instruction* instruction : block.instructions)
      if (!is_scaffolding(*instruction)) weight += instruction->is(Opcode::p_unit_test) ? 1 : heavy;
  return {weight, text.size()};
}

bool has_lost_all_values(const Instruction* instruction) {
  return (instruction->is(Opcode::p_unit_test) || instruction->is(Opcode::p_parallelcopy)) &&
         instruction->operands().empty() && instruction->definitions().empty();
}

class Search {
public:
  Search(Program program, const Reader& reader, Judge& judge)
      : best_(std::move(program)),
        text_(text_of(best_)),
        size_(size_of(best_, text_)),
        arguments_(registers_read_at_entry(best_)),
        reader_(reader),
        judge_(judge) {}

  Program run() {
    constexpr size_t coarse_chunks = 8;
    const Repertoire edits = repertoire_for(best_);
    judge_.start_round(text_);
    for (const Edit* edit : edits.coarse)
      sweep(*edit, edit->count_places(best_) / coarse_chunks);
    for (Size before; before != size_ && !judge_.must_stop();) {
      before = size_;
      judge_.start_round(text_);
      for (const Edit* edit : edits.all)
        sweep(*edit, 1);
    }
    return std::move(best_);
  }

private:
  void sweep(const Edit& edit, size_t shortest) {
    judge_.start_edit(edit.name);
    size_t places = edit.count_places(best_);
    for (size_t length = places; length >= std::max<size_t>(shortest, 1);) {
      for (size_t end = places; end > 0 && !judge_.must_stop();) {
        const Chunk chunk{end - std::min(end, length), end};
        if (try_ways(edit, chunk)) places = edit.count_places(best_);
        end = std::min(chunk.begin, places);
      }
      length = length == 1 ? 0 : (std::min(length, places) + 1) / 2;
    }
  }

  bool try_ways(const Edit& edit, Chunk chunk) {
    for (unsigned way = 0; way < edit.ways; ++way) {
      Program candidate = best_.clone();
      if (edit.apply(candidate, chunk, way) && try_candidate(candidate)) return true;
    }
    return false;
  }

  /// The text is what is judged, and the program that reads back from it is what is kept.
  bool try_candidate(Program& candidate) {
    for (Block& block : candidate.blocks)
      erase_if(block.instructions, has_lost_all_values);
    define_registers(candidate, arguments_);
    std::string text = text_of(candidate);
    if (size_of(candidate, text) >= size_ || !tried_.insert(std::hash<std::string>()(text)).second) return false;
    std::optional<Program> program = reader_.read(text);
    if (!program) return false;
    text = text_of(*program);
    const Size size = size_of(*program, text);
    if (size >= size_ || !judge_.still_fails(text)) return false;
    best_ = std::move(*program);
    text_ = std::move(text);
    size_ = size;
    judge_.note_improvement(best_, text_);
    return true;
  }

  Program best_;
  std::string text_;
  Size size_;
  /// The registers that the input reads without having written them.
  RegSet arguments_;
  const Reader& reader_;
  Judge& judge_;
  std::unordered_set<size_t> tried_;
};

}  // namespace

Program shrink(Program program, const Reader& reader, Judge& judge) {
  return Search(std::move(program), reader, judge).run();
}

}  // namespace aco::reduce
