// The way back from Mali's operations, by which the emulator checks them. Registers become variables, an address comes
// from the descriptor, and the viewport is a fixed one.
#include <algorithm>

#include "compiler/nir/builder.h"
#include "compiler/nir/lower/regions.h"
#include "compiler/nir/mali/mali.h"

namespace aco::nir::mali {
namespace {

/// 640 by 480 pixels from the origin, with depths from 0 to 1.
constexpr double viewport_scale[] = {320, 240, 1};
constexpr double viewport_offset[] = {320, 240, 0};

Instruction& vector_of(Builder& builder, const double (&values)[3]) {
  const Source components[] = {builder.value(values[0]), builder.value(values[1]), builder.value(values[2])};
  return builder.vector(components);
}

/// The descriptor has the lower 48 bits.
Instruction& address_in(Builder& builder, Source descriptor) {
  Instruction& upper = builder.compute(Op::extract_i16, {descriptor.component(1), 0});
  return builder.alu(Op::pack_64_2x32_split, {descriptor.component(0), upper});
}

/// Null if the instruction stays.
Instruction* translate(Builder& builder, const Instruction& instruction, uint32_t& next_variable) {
  const std::span<const Source> sources = instruction.sources;
  switch (instruction.op) {
  case Op::load_viewport_scale: return &vector_of(builder, viewport_scale);
  case Op::load_viewport_offset: return &vector_of(builder, viewport_offset);
  case Op::load_ssbo_address: return &address_in(builder, sources[0]);
  case Op::decl_reg:
    return &builder.emit(Op::variable, {}, 32, 1)
                .set(Index::base, next_variable++)
                .set(Index::range,
                     instruction.get(Index::num_components) * bytes_in_variable(instruction.get(Index::bit_size)));
  case Op::load_reg:
    return &builder.emit(Op::load_local, {sources[0], builder.constant(0)}, instruction.bits, instruction.components);
  case Op::store_reg:
    return &builder.emit(Op::store_local, {sources[0], sources[1], builder.constant(0)})
                .set(Index::wrmask, instruction.get(Index::wrmask));
  default: return nullptr;
  }
}

uint32_t first_free_variable(const Shader& body) {
  uint32_t free = 0;
  for (const Instruction* handle : body.body)
    if (handle->is(Op::variable)) free = std::max(free, handle->get(Index::base) + 1);
  return free;
}

}  // namespace

bool is_in_pipeline(const Program& program) {
  const Module* module = module_of(program);
  return module && !module->shaders.empty() && module->shaders[0].field(pipeline_field.key) == pipeline_field.value;
}

void return_to_portable(Shader& shader) {
  uint32_t next_variable = first_free_variable(shader);
  for (const Shader& function : shader.functions)
    next_variable = std::max(next_variable, first_free_variable(function));
  Rewriter rewriter(shader);
  for (Instruction* instruction : shader.body) {
    rewriter.visit(*instruction);
    // The ABI goes by locations.
    if (instruction->has(Index::io_semantics)) instruction->set(Index::base, 0);
    if (Instruction* replacement = translate(rewriter, *instruction, next_variable))
      rewriter.replace(*instruction, *replacement);
    else
      rewriter.append(*instruction);
  }
  rewriter.commit();
  shader.has_divergence = false;
  shader.remove_field(pipeline_field.key);
}

}  // namespace aco::nir::mali
