// nir-inline: replaces each call with a copy of its function's body, and removes the functions.
//
// Only the entry point is built, from the outside in, so the work is that of writing the result. Its size can double
// with each function, and is worked out first.
#include <algorithm>

#include "compiler/nir/lower/lowerings.h"

namespace aco::nir {
namespace {

constexpr size_t most_inlined_instructions = 2'000'000;

bool check_growth(const Transform& transform) {
  // The sizes stop just above the limit.
  ArenaVector<size_t> sizes(transform.scratch());
  const auto added_by = [&](const Instruction& each) { return each.is(Op::call) ? sizes[each.get(Index::base)] : 0; };
  for (const Shader& function : transform.shader.functions) {
    size_t size = function.body.size();
    for (const Instruction* instruction : function.body)
      size += added_by(*instruction);
    sizes.push_back(std::min(size, most_inlined_instructions + 1));
  }
  size_t total = 0;
  for (const Instruction* instruction : transform.shader.body) {
    total += added_by(*instruction);
    if (total <= most_inlined_instructions) continue;
    transform.error(*instruction, "with this call of '{}', inlining would add more than {} instructions",
                    transform.shader.functions[instruction->get(Index::base)].name, most_inlined_instructions);
    return false;
  }
  return true;
}

class Inliner {
public:
  explicit Inliner(Transform& transform)
      : transform_(transform), shader_(transform.shader), copies_(transform.scratch()), frames_(transform.scratch()) {
    for (const Shader& function : shader_.functions)
      copies_.emplace_back(transform.scratch(), function.id_count());
  }

  void run() {
    for (Instruction* instruction : shader_.body) {
      add(*instruction);
      while (!frames_.empty())
        step();
    }
    shader_.body = std::move(body_);
  }

private:
  /// A call whose function is being copied. Its sources are values of the entry point.
  struct Frame {
    const Instruction* call;
    size_t position = 0;
  };

  void add(Instruction& instruction) {
    if (!instruction.is(Op::call)) return body_.push_back(&instruction);
    transform_.apply("inline/call", instruction);
    frames_.push_back({&instruction});
  }

  void step() {
    Frame& frame = frames_.back();
    const uint32_t callee = frame.call->get(Index::base);
    const Shader& function = shader_.functions[callee];
    IdTable<ValueId, Instruction*>& copies = copies_[callee];
    const auto translate_sources = [&](const Instruction& original) {
      for (Source& source : copies[original.id]->sources)
        source.value = copies[source->id];
    };
    if (frame.position == function.body.size()) {
      for (const Instruction* original : function.body)
        if (original->is(Op::phi)) translate_sources(*original);
      return frames_.pop_back();
    }

    const Instruction& original = *function.body[frame.position++];
    if (original.is(Op::load_param)) {
      copies[original.id] = frame.call->sources[original.get(Index::base)].value;
      return;
    }
    Instruction& copy = shader_.copy(original);
    copies[original.id] = &copy;
    if (const std::string_view name = function.name_of(original); !name.empty()) shader_.set_name(copy, name);
    if (!original.is(Op::phi)) translate_sources(original);
    add(copy);
  }

  Transform& transform_;
  Shader& shader_;
  /// By function. None calls itself, so one table serves all its calls.
  ArenaVector<IdTable<ValueId, Instruction*>> copies_;
  ArenaVector<Frame> frames_;
  std::vector<Instruction*> body_;
};

}  // namespace

void inline_functions(Transform& transform) {
  if (transform.shader.functions.empty() || !check_growth(transform)) return;
  Inliner(transform).run();
  transform.shader.functions.clear();
}

}  // namespace aco::nir
