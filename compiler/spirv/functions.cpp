// Bodies, phis and calls.
//
// A phi is a variable, which each predecessor stores and its block loads. A function is translated once for each set
// of origins that its pointers and images have, and takes as parameters only what is computed when the shader runs.
#include "compiler/spirv/functions.h"

#include <algorithm>

#include "compiler/spirv/dominance.h"
#include "compiler/spirv/exits.h"
#include "compiler/spirv/families.h"
#include "compiler/spirv/pointers.h"

namespace aco::spirv {
namespace {

using enum spv::Op;

constexpr unsigned max_call_depth = 200;

// ---- Calls ----

/// The callee needs to know which input or output it touches, but not which other local variable.
Value as_argument(Frame& frame, Value value) {
  Variable* variable = value.origin.variable;
  if (value.origin.space != Space::Local || !variable || variable->is_interface()) return value;
  value.parts = frame.translation.make_parts({&frame.handle_of(*variable), value.parts[1]});
  value.origin.variable = nullptr;
  return value;
}

std::string unused_name(const Translation& translation, uint32_t id) {
  std::string name = identifier_from(translation.module.name_of(id));
  const std::vector<nir::Shader>& functions = translation.shader.functions;
  if (name.empty()) name = "function";
  while (name == "main" || std::ranges::find(functions, name, &nir::Shader::name) != functions.end())
    name += fmt::format("_{}", functions.size());
  return name;
}

Instance instantiate(Translation& translation, uint32_t id, std::span<const Value> arguments) {
  const Function& function = translation.module.function(id);
  if (arguments.size() != function.parameters.size()) refuse("the call does not have its function's parameters");
  if (++translation.call_depth > max_call_depth)
    refuse("calls nest more than {} deep, or are recursive", max_call_depth);
  // It joins the list only after those that it calls.
  std::vector<nir::Shader>& functions = translation.shader.functions;
  nir::Shader shader = std::move(translation.shader.add_function(""));
  functions.pop_back();

  Frame frame(translation, shader);
  uint32_t count = 0;
  for (size_t i = 0; i < arguments.size(); ++i) {
    frame.start(function.parameters[i]);
    const std::span<Node*> parts = translation.make_parts(arguments[i].parts.size());
    for (size_t part = 0; part < parts.size(); ++part)
      if (const Node* passed = arguments[i].parts[part])
        parts[part] = &frame.emit(Op::load_param, {}, passed->bits, passed->components).set(Index::base, count++);
    frame.define(function.parameters[i], parts, arguments[i].origin);
  }
  const Type& type = frame.type_of(function.declaration);
  Variable* result = type.is(Kind::Other) ? nullptr : &translation.add_local(type.packed_size, "result");
  translate_body(frame, function, result);
  frame.finish();
  --translation.call_depth;

  translation.spend(functions.size() / 16);
  shader.name = shader.intern(unused_name(translation, id));
  functions.push_back(std::move(shader));
  return {static_cast<uint32_t>(functions.size() - 1), result};
}

bool translate_call(Frame& frame, const Instruction& call) {
  if (!call.is(OpFunctionCall)) return false;
  Translation& translation = frame.translation;
  std::vector<Value> arguments;
  std::vector<nir::Source> sources;
  Signature signature{call[3]};
  for (const uint32_t id : call.from(4)) {
    const Value& argument = arguments.emplace_back(as_argument(frame, frame.get(id)));
    signature.origins.push_back(argument.origin);
    translation.spend(argument.parts.size());
    for (Node* part : argument.parts) {
      signature.is_passed.push_back(part != nullptr);
      if (part) sources.emplace_back(*part);
    }
  }
  auto found = translation.instances.find(signature);
  if (found == translation.instances.end())
    found = translation.instances.emplace(signature, instantiate(translation, call[3], arguments)).first;
  const Instance& instance = found->second;
  frame.start(call);
  frame.emit(Op::call, sources).set(Index::base, instance.number);
  if (instance.result) frame.define(call, load(frame, pointer_to(*instance.result, frame.type_of(call))));
  return true;
}

// ---- Bodies ----

constexpr bool (*families[])(Frame&, const Instruction&) = {
    translate_memory, translate_composites, translate_arithmetic, translate_extended, translate_products,
    translate_call,   translate_images,     translate_atomics,    translate_lanes};

class BodyWriter {
public:
  BodyWriter(Frame& frame, const Function& function, Variable* result)
      : frame_(frame), module_(frame.module), function_(function), result_(result) {
    for (const auto& [label, block] : function.blocks) {
      frame.translation.spend(1);
      for (const Instruction& phi : block.phis)
        for (size_t position = 3; position < phi.size(); position += 2)
          incoming_[phi[position + 1]].emplace(&phi, phi[position]);
    }
  }

  void write(const Step& step) {
    using enum Step::Kind;
    switch (step.kind) {
    case Block: return write_block(step.number);
    case If: return write_if(*step.test);
    case IfAnyFlag: frame_.begin_if(any_flag(step.flags)); break;
    case Else: frame_.emit(Op::begin_else); break;
    case EndIf: frame_.emit(Op::end_if); break;
    case Loop: frame_.emit(Op::begin_loop).set(nir::Index::control, step.loop_control); break;
    case EndLoop: frame_.emit(Op::end_loop); break;
    case Break: frame_.emit(Op::jump_break); break;
    case ClearFlag:
    case SetFlag: store_local(frame_, flag(step.number), frame_.constant(step.kind == SetFlag, 1)); break;
    }
  }

private:
  Variable& flag(uint32_t label) {
    Variable*& variable = flags_[label];
    if (!variable) variable = &frame_.translation.add_local(4, label == 0 ? "returned" : "left");
    return *variable;
  }

  Node* either(Node* left, Node& right) { return left ? &frame_.compute(Op::ior, {*left, right}) : &right; }

  Node& any_flag(std::span<const uint32_t> labels) {
    Node* any = nullptr;
    for (const uint32_t label : labels)
      any = either(any, load_local(frame_, flag(label), 1, 1));
    return *any;
  }

  Pointer pointer_for(const Instruction& phi) {
    const Type& type = frame_.type_of(phi);
    Variable*& variable = phis_[phi.result()];
    if (!variable)
      variable = &frame_.translation.add_local(type.packed_size, identifier_from(module_.name_of(phi.result())));
    return pointer_to(*variable, type);
  }

  void write_instruction(const Instruction& instruction) {
    frame_.start(instruction);
    bool is_exact = frame_.translation.is_all_exact;
    if (instruction.size() > 2) is_exact |= module_.has(instruction.result(), spv::Decoration::NoContraction);
    frame_.set_exact(is_exact);
    if (std::ranges::none_of(families, [&](auto family) { return family(frame_, instruction); }))
      refuse("{} is not supported", instruction.name());
  }

  void write_block(uint32_t label) {
    const BasicBlock& block = function_.block(label);
    for (const Instruction& phi : block.phis) {
      frame_.start(phi);
      frame_.define(phi, load(frame_, pointer_for(phi)));
    }
    for (const Instruction& instruction : block.body)
      write_instruction(instruction);
    const Instruction& last = block.terminator;
    frame_.start(last);
    // A store for an edge that is not taken does no harm, since every other edge stores too.
    for (const auto& [phi, value] : incoming_[label])
      store(frame_, pointer_for(*phi), frame_.parts(value));
    if (last.is(OpKill) || last.is(OpTerminateInvocation)) frame_.emit(Op::terminate);
    if (last.is(OpReturnValue) && result_)
      store(frame_, pointer_to(*result_, frame_.type_of(function_.declaration)), frame_.parts(last[1]));
  }

  void write_if(const Test& test) {
    const Instruction& branch = *test.branch;
    frame_.start(branch);
    Node& operand = frame_.node(branch[1]);
    frame_.begin_if(branch.is(OpSwitch) ? test_cases(test, operand) : operand).set(Index::control, test.control);
  }

  Node& test_cases(const Test& test, Node& selector) {
    const Instruction& branch = *test.branch;
    SwitchState& state = switches_[&branch];
    if (state.literals.empty())
      for (const SwitchCase& one : cases_of(module_, branch))
        state.literals[one.target].push_back(one.literal);
    const auto add_literals = [&](Node*& any, uint32_t target) {
      for (const uint64_t literal : state.literals[target])
        any = either(any, frame_.compute(Op::ieq, {selector, literal}));
    };
    Node* passes = test.includes_previous ? state.last_test : nullptr;
    for (const uint32_t target : test.targets) {
      if (target != branch[2]) {
        add_literals(passes, target);
        continue;
      }
      Node* is_other = &frame_.constant(0, 1);
      for (const uint32_t other : successors_of(module_, branch))
        if (other != target) add_literals(is_other, other);
      passes = either(passes, frame_.compute(Op::inot, {*is_other}));
    }
    return *(state.last_test = passes);
  }

  struct SwitchState {
    /// By their target.
    std::unordered_map<uint32_t, std::vector<uint64_t>> literals;
    Node* last_test = nullptr;
  };

  struct InModuleOrder {
    bool operator()(const Instruction* left, const Instruction* right) const { return left->offset < right->offset; }
  };

  Frame& frame_;
  const Module& module_;
  const Function& function_;
  Variable* result_;
  /// For each block, the phis after it and the values that it gives them.
  std::unordered_map<uint32_t, std::map<const Instruction*, uint32_t, InModuleOrder>> incoming_;
  std::unordered_map<uint32_t, Variable*> phis_;
  std::unordered_map<uint32_t, Variable*> flags_;
  std::unordered_map<const Instruction*, SwitchState> switches_;
};

}  // namespace

void translate_body(Frame& frame, const Function& function, Variable* result) {
  frame.start(function.declaration);
  const Sequence tree = build_control_tree(frame.module, function);
  BodyWriter writer(frame, function, result);
  for (const Step& step : remove_exits(tree))
    writer.write(step);
  repair_dominance(frame);
}

}  // namespace aco::spirv
