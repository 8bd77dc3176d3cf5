// The edits of a shader's body.
#include <algorithm>

#include "bench/reduce/nir/bodies.h"
#include "bench/reduce/nir/edits.h"
#include "bench/reduce/nir/surgery.h"

namespace aco::reduce {
namespace {

using nir::Op;
using Filter = bool (*)(const nir::Instruction&);

template <Filter IsPlace>
size_t count_places(const Program& program) {
  size_t count = 0;
  for (const nir::Shader* shader : bodies_of(program))
    count += std::ranges::count_if(shader->body, [](const nir::Instruction* each) { return IsPlace(*each); });
  return count;
}

/// Calls `operate` with each shader's surgery, the shader, and the position of each place in the chunk, from the last
/// to the first. Returns whether any call did.
template <typename Operate>
bool operate_on(Program& program, Chunk chunk, Filter is_place, bool prefers_uniform, Operate operate) {
  bool has_applied = false;
  size_t place = 0;
  for (nir::Shader* body : bodies_of(program)) {
    nir::Shader& shader = *body;
    std::vector<size_t> positions;
    for (size_t position = 0; position < shader.body.size(); ++position)
      if (is_place(*shader.body[position]) && chunk.contains(place++)) positions.push_back(position);
    Surgery surgery(shader, prefers_uniform);
    for (size_t i = positions.size(); i-- > 0;)
      has_applied |= operate(surgery, shader, positions[i]);
    surgery.commit();
  }
  return has_applied;
}

bool has_marks(const Program& program) { return nir::module_of(program)->shaders.front().has_divergence; }

// ---- Ifs and loops ----

bool opens_region(const nir::Instruction& marker) { return marker.is(Op::begin_if) || marker.is(Op::begin_loop); }

/// Positions in the body. For a loop, `middle` is its end.
struct Region {
  size_t begin;
  size_t middle = 0;
  size_t end = 0;
  /// The jumps that are in no inner if or loop, and those that are in no inner loop.
  std::vector<const nir::Instruction*> direct_jumps;
  std::vector<const nir::Instruction*> loop_jumps;
};

Region region_at(std::span<nir::Instruction* const> body, size_t begin) {
  Region region{begin};
  int depth = 0;
  int loop_depth = 0;
  for (region.end = begin + 1;; ++region.end) {
    const nir::Instruction& instruction = *body[region.end];
    if (instruction.is_jump() && depth == 0) region.direct_jumps.push_back(&instruction);
    if (instruction.is_jump() && loop_depth == 0) region.loop_jumps.push_back(&instruction);
    if (instruction.is(Op::begin_else) && depth == 0) region.middle = region.end;
    depth += opens_region(instruction) - instruction.is(Op::end_if) - instruction.is(Op::end_loop);
    loop_depth += instruction.is(Op::begin_loop) - instruction.is(Op::end_loop);
    if (depth < 0) break;
  }
  if (!region.middle) region.middle = region.end;
  return region;
}

/// The phis after a marker become what they read on one edge, if they have it.
void follow_edge(Surgery& surgery, std::span<nir::Instruction* const> body, size_t marker,
                 const nir::Instruction* exit) {
  for (const nir::Instruction* phi : body.subspan(marker + 1)) {
    if (!phi->is(Op::phi)) break;
    if (nir::Instruction* value = surgery.incoming(*phi, exit))
      surgery.replace(*phi, *value);
    else
      surgery.remove(*phi);
  }
}

/// A loop's phis become sources, and what the loop would carry to its next turn goes to sinks.
void cut_back_edge(Surgery& surgery, std::span<nir::Instruction* const> body, const Region& loop) {
  for (const nir::Instruction* phi : body.subspan(loop.begin + 1)) {
    if (!phi->is(Op::phi)) break;
    surgery.remove(*phi);
    if (nir::Instruction* value = surgery.incoming(*phi, body[loop.end])) surgery.observe_at(*body[loop.end], *value);
  }
}

/// Of an if, either arm. Of a loop, its first turn or a later one.
enum class Kept : uint8_t { Nothing, First, Second };

bool remove_region(Surgery& surgery, std::span<nir::Instruction* const> body, size_t begin, Kept kept) {
  const Region region = region_at(body, begin);
  const bool is_loop = body[begin]->is(Op::begin_loop);
  for (size_t position = begin; position <= region.end; ++position) {
    const bool is_own_marker = position == begin || position == region.middle || position == region.end;
    const bool stays =
        is_loop ? kept != Kept::Nothing : kept == (position < region.middle ? Kept::First : Kept::Second);
    if (is_own_marker || !stays) surgery.remove(*body[position]);
  }
  for (const nir::Instruction* jump : is_loop ? region.loop_jumps : region.direct_jumps)
    surgery.remove(*jump);

  const nir::Instruction* exit =
      kept == Kept::Nothing ? nullptr : body[kept == Kept::Second ? region.end : region.middle];
  if (is_loop && kept != Kept::Nothing) {
    if (kept == Kept::First)
      follow_edge(surgery, body, begin, body[begin]);
    else
      cut_back_edge(surgery, body, region);
    const auto first_break = std::ranges::find(region.loop_jumps, Op::jump_break, &nir::Instruction::op);
    exit = first_break == region.loop_jumps.end() ? nullptr : *first_break;
  }
  follow_edge(surgery, body, region.end, exit);
  return true;
}

bool remove_regions_of(Program& program, Chunk chunk, unsigned way) {
  return operate_on(program, chunk, opens_region, false, [&](Surgery& surgery, nir::Shader& shader, size_t position) {
    return remove_region(surgery, shader.body, position, static_cast<Kept>(way));
  });
}

// ---- Instructions ----

bool is_code(const nir::Instruction& instruction) { return !instruction.is_marker(); }

bool is_variable(const nir::Instruction& instruction) {
  return instruction.has_result() && !instruction.is(Op::load_const);
}

bool is_value(const nir::Instruction& instruction) { return instruction.has_result(); }

/// The ways are with and without sinks, first for divergent sources and then for uniform ones.
bool remove_code(Program& program, Chunk chunk, unsigned way) {
  const bool prefers_uniform = way >= 2;
  if (prefers_uniform && has_marks(program)) return false;
  return operate_on(program, chunk, is_code, prefers_uniform, [&](Surgery& surgery, nir::Shader& shader, size_t at) {
    if (way % 2)
      surgery.remove_and_observe(*shader.body[at]);
    else
      surgery.remove(*shader.body[at]);
    return true;
  });
}

bool have_same_size(const nir::Instruction& a, const nir::Instruction& b) {
  return a.bits == b.bits && a.components == b.components;
}

constexpr unsigned bypassed_sources = 3;

/// A value's readers read one of its first sources. In the last way, those of a source or a constant read the first
/// of its kind.
bool bypass_code(Program& program, Chunk chunk, unsigned way) {
  return operate_on(program, chunk, is_value, false, [&](Surgery& surgery, nir::Shader& shader, size_t position) {
    const nir::Instruction& value = *shader.body[position];
    const auto is_alike = [&](const nir::Instruction* other) {
      return other->is(value.op) && have_same_size(*other, value);
    };
    nir::Instruction* other = nullptr;
    if (way < bypassed_sources && way < value.sources.size()) other = value.sources[way].value;
    if (way == bypassed_sources && value.sources.empty()) other = *std::ranges::find_if(shader.body, is_alike);
    if (!other || other == &value || !have_same_size(*other, value)) return false;
    surgery.replace(value, *other);
    return true;
  });
}

/// The way is the constant.
bool make_constants(Program& program, Chunk chunk, unsigned way) {
  return operate_on(program, chunk, is_variable, false, [&](Surgery& surgery, nir::Shader& shader, size_t position) {
    const nir::Instruction& value = *shader.body[position];
    nir::Instruction& constant = shader.create(Op::load_const, 0, value.bits, value.components);
    std::ranges::fill(constant.data, way);
    surgery.replace(value, constant);
    return true;
  });
}

// ---- Functions ----

size_t count_functions(const Program& program) {
  return bodies_of(program).size() - nir::module_of(program)->shaders.size();
}

/// Its calls go with it.
void remove_function(nir::Shader& shader, uint32_t position) {
  const auto renumber_calls = [&](nir::Shader& caller) {
    std::erase_if(caller.body, [&](const nir::Instruction* each) {
      return each->is(Op::call) && each->get(nir::Index::base) == position;
    });
    for (nir::Instruction* call : caller.body)
      if (call->is(Op::call) && call->get(nir::Index::base) > position)
        call->set(nir::Index::base, call->get(nir::Index::base) - 1);
  };
  shader.functions.erase(shader.functions.begin() + position);
  std::ranges::for_each(shader.functions, renumber_calls);
  renumber_calls(shader);
}

bool remove_functions(Program& program, Chunk chunk, unsigned /*way*/) {
  size_t place = 0;
  for (nir::Shader& shader : nir::shaders_of(program))
    for (size_t position = shader.functions.size(); position-- > 0;)
      if (chunk.contains(place++)) remove_function(shader, static_cast<uint32_t>(position));
  return true;
}

size_t weight_of(const nir::Instruction& instruction) {
  switch (instruction.op) {
  case Op::load_const: return 1;
  case Op::unit_test_amd:
  case Op::unit_test_divergent_amd:
  case Op::unit_test_uniform_amd: return 2;
  default: return 3 + 2 * instruction.sources.size();
  }
}

}  // namespace

const Edit remove_nir_functions{"functions", count_functions, remove_functions};
const Edit remove_nir_regions{"ifs and loops", count_places<opens_region>, remove_regions_of, 3};
const Edit remove_nir_instructions{"instructions", count_places<is_code>, remove_code, 4};
const Edit bypass_nir_instructions{"data flow", count_places<is_value>, bypass_code, bypassed_sources + 1};
const Edit make_nir_constants{"constants", count_places<is_variable>, make_constants, 2};

size_t weight_of_nir(const Program& program) {
  size_t weight = 0;
  for (const nir::Shader* shader : bodies_of(program)) {
    ++weight;
    for (const nir::Instruction* instruction : shader->body)
      weight += weight_of(*instruction);
  }
  return weight;
}

}  // namespace aco::reduce
