// What surrounds an entry point's body: its modes, what is set up before it, and its outputs.
#include "compiler/spirv/entry.h"

#include <algorithm>
#include <array>
#include <utility>

#include "compiler/spirv/functions.h"
#include "compiler/spirv/interface.h"
#include "compiler/support/arithmetic.h"

namespace aco::spirv {
namespace {

using enum spv::Op;
using nir::Access;
using spv::StorageClass;
using WorkgroupSize = std::array<uint64_t, 3>;

void set_workgroup(ShaderInfo& info, const WorkgroupSize& size) {
  constexpr uint64_t limit = 1024;
  const auto is_possible = [](uint64_t count) { return count >= 1 && count <= limit; };
  if (!std::ranges::all_of(size, is_possible) || !is_possible(size[0] * size[1] * size[2]))
    refuse("a workgroup has 1 to {} invocations, not {} x {} x {}", limit, size[0], size[1], size[2]);
  std::ranges::copy(size, info.workgroup);
}

void read_float_control(Translation& translation, const Instruction& mode) {
  using enum spv::ExecutionMode;
  FloatMode& floats = translation.program.info.float_mode;
  switch (mode.as<spv::ExecutionMode>(2)) {
  case DenormPreserve: (mode[3] == 32 ? floats.denormals32 : floats.denormals16_64) = Denormals::Keep; break;
  case DenormFlushToZero: (mode[3] == 32 ? floats.denormals32 : floats.denormals16_64) = Denormals::Flush; break;
  case RoundingModeRTZ: (mode[3] == 32 ? floats.round32 : floats.round16_64) = Rounding::TowardZero; break;
  case RoundingModeRTE: translation.rounds_halves_to_even |= mode[3] == 16; break;
  case SignedZeroInfNanPreserve: translation.is_all_exact = true; break;
  default: break;
  }
}

void read_modes(Translation& translation, uint32_t function) {
  const Module& module = translation.module;
  WorkgroupSize size = {};
  const Instruction* source = nullptr;
  for (const Instruction& global : module.globals) {
    translation.current = &global;
    if ((global.is(OpExecutionMode) || global.is(OpExecutionModeId)) && global[1] == function) {
      read_float_control(translation, global);
      const auto mode = global.as<spv::ExecutionMode>(2);
      if (mode != spv::ExecutionMode::LocalSize && mode != spv::ExecutionMode::LocalSizeId) continue;
      for (size_t i = 0; i < size.size(); ++i)
        size[i] = mode == spv::ExecutionMode::LocalSize ? global[3 + i] : translation.constant(global[3 + i]);
      source = &global;
    } else if ((global.is(OpConstantComposite) || global.is(OpSpecConstantComposite)) &&
               module.decoration(global.result(), spv::Decoration::BuiltIn) ==
                   static_cast<uint32_t>(spv::BuiltIn::WorkgroupSize)) {
      for (size_t i = 0; i < size.size(); ++i)
        size[i] = translation.constant(global[3 + i]);
      source = &global;
    }
  }
  translation.current = source;
  if (translation.shader.stage == SoftwareStage::Compute) set_workgroup(translation.program.info, size);
  translation.is_all_exact |= module.uses(spv::Decoration::Invariant);
}

/// The invocations share the work. Those that have none left repeat the last dword.
void clear_shared_memory(Frame& frame) {
  ShaderInfo& info = frame.translation.program.info;
  info.lds_bytes = round_up(info.lds_bytes, 4);
  const unsigned step = 4 * std::max(info.workgroup_size(), 1U);
  Node& first = frame.compute(Op::imul, {frame.emit(Op::load_local_invocation_index, {}, 32, 1), 4});
  for (unsigned base = 0; base < info.lds_bytes; base += step) {
    Node& offset = base + step > info.lds_bytes ? frame.compute(Op::umin, {first, info.lds_bytes - base - 4}) : first;
    frame.emit(Op::store_shared, {frame.constant(0), offset})
        .set(Index::base, base)
        .set(Index::wrmask, 1)
        .set(Index::align_mul, 4);
  }
  frame.emit(Op::barrier)
      .set(Index::execution_scope, nir::MemoryScope::Workgroup)
      .set(Index::memory_scope, nir::MemoryScope::Workgroup)
      .set(Index::mem_semantics, nir::Orderings{nir::Ordering::Acquire, nir::Ordering::Release})
      .set(Index::mem_modes, nir::Modes(nir::Mode::Shared));
}

/// Those outside functions that the shader uses. An output that it lists and initialises counts as used.
std::vector<Variable*> used_globals(Translation& translation, const Instruction& entry) {
  const std::span<const uint32_t> listed = entry.from(4 + entry.string_at(3).size() / 4);
  std::vector<Variable*> used;
  for (Variable& variable : translation.variables) {
    if (!variable.declaration || variable.storage == StorageClass::Function) continue;
    const bool is_preset = variable.storage == StorageClass::Output && variable.declaration->size() > 4;
    if (variable.place || (is_preset && std::ranges::count(listed, variable.id()) != 0)) used.push_back(&variable);
  }
  return used;
}

void write_prologue(Frame& frame, std::span<Variable* const> globals) {
  bool clears_shared_memory = false;
  for (Variable* variable : globals) {
    const Instruction& declaration = *variable->declaration;
    frame.start(declaration);
    if (variable->storage == StorageClass::Input)
      load_input(frame, *variable);
    else if (declaration.size() > 4 && variable->space == Space::Shared)
      clears_shared_memory = true;
    else if (declaration.size() > 4)
      store(frame, pointer_from(frame, variable->id()), frame.parts(declaration[4]));
  }
  if (clears_shared_memory) clear_shared_memory(frame);
}

/// If the shader writes no buffer or image, nothing can change what it loads from them.
void mark_unwritten_memory(nir::Shader& shader) {
  std::vector<Node*> nodes = shader.body;
  for (const nir::Shader& function : shader.functions)
    nodes.insert(nodes.end(), function.body.begin(), function.body.end());
  const auto writes = [](const Node* node) {
    return node->has(nir::Property::Acts) &&
           (node->has(Index::access) || node->is(Op::global_atomic) || node->is(Op::global_atomic_cas));
  };
  if (std::ranges::any_of(nodes, writes)) return;
  for (Node* node : nodes)
    if (node->has(nir::Property::Reads) && node->has(Index::access))
      node->set(Index::access, access_for(node->get<nir::AccessFlags>(Index::access) | Access::ReadOnly, true));
}

}  // namespace

void translate_entry(Translation& translation, const Instruction& entry) {
  read_modes(translation, entry[2]);
  nir::Shader& shader = translation.shader;
  Frame frame(translation, shader);
  const Function& function = translation.module.function(entry[2]);
  shader.line = function.declaration.line;
  translate_body(frame, function, nullptr);

  const std::vector<Variable*> globals = used_globals(translation, entry);
  const std::vector<Node*> body = std::exchange(shader.body, {});
  write_prologue(frame, globals);
  shader.body.insert(shader.body.end(), body.begin(), body.end());
  for (Variable* variable : globals) {
    frame.start(*variable->declaration);
    if (variable->storage == StorageClass::Output) store_output(frame, *variable);
  }
  frame.finish();
  mark_unwritten_memory(shader);
}

}  // namespace aco::spirv
