#include "driver/batch/joining.h"

#include <algorithm>

#include "compiler/codec/join.h"
#include "compiler/verify/verify.h"
#include "parser/part_parser.h"

namespace aco {
namespace {

bool is_description(const Shader& shader) {
  const Dump* bare = shader.text.find(DumpKind::Bare);
  return bare && is_part(bare->excerpt);
}

void take_scenario(std::span<Result> parts, Result& whole) {
  const auto has_scenario = [](const Result& part) {
    return !part.scenario.text.empty() || !part.scenario.formats.empty();
  };
  const auto found = std::ranges::find_if(parts, has_scenario);
  if (std::ranges::count_if(parts, has_scenario) > 1)
    whole.diagnostics.error({}, "the directives for an execution must all stand in one of the parts");
  else if (found != parts.end())
    whole.scenario = std::move(found->scenario);
}

/// Each part was proved by itself. This proves the seams.
void verify_whole(Program& whole, const Options& options, PassContext& context) {
  verify_program(whole, context, Author::Other);
  if (context.diagnostics.has_errors()) return;
  if (options.hardware_checks.waits) verify_waits(whole, Author::ThisCompiler, context.diagnostics);
  if (options.hardware_checks.hazards) verify_hazards(whole, Author::ThisCompiler, context.diagnostics);
}

void join(std::span<Result> parts, const Options& options, Arena& scratch, Result& whole) {
  std::vector<const Program*> programs;
  for (const Result& part : parts) {
    if (!part.program) return;
    programs.push_back(&*part.program);
    whole.demand_before_scheduling.raise_to(part.demand_before_scheduling);
  }
  take_scenario(parts, whole);
  PassContext context{whole.diagnostics, scratch};
  whole.program = join_parts(programs, context);
  if (whole.program && options.verify_each) verify_whole(*whole.program, options, context);
  if (whole.diagnostics.has_errors()) whole.program.reset();
  scratch.reset();
}

}  // namespace

JoinedResult compile_and_join(std::span<const Shader> shaders, const Options& options, const CompileOne& compile,
                              Arena& scratch) {
  const size_t main = (std::ranges::find_if_not(shaders, is_description) - shaders.begin()) % shaders.size();
  std::vector<Result> parts(shaders.size());
  Options own = options;
  own.follows_part = main != 0;
  parts[main] = compile(shaders[main], own);
  if (const std::optional<Program>& program = parts[main].program) {
    own.chip = &program->target.chip();
    own.wave_size = program->target.wave_size();
    own.main_shader = &program->info;
    for (size_t index = 0; index < shaders.size(); ++index) {
      own.follows_part = index != 0;
      if (index != main) parts[index] = compile(shaders[index], own);
    }
  }

  JoinedResult joined;
  joined.whole.lacks_gpu = parts[main].lacks_gpu;
  join(parts, options, scratch, joined.whole);
  for (Result& part : parts)
    joined.diagnostics.push_back(std::move(part.diagnostics));
  return joined;
}

}  // namespace aco
