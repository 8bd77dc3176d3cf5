#include "parser/nir/defaults.h"

#include <algorithm>

#include "compiler/nir/lower/regions.h"
#include "compiler/nir/sources.h"
#include "compiler/syntax/nir_locations.h"

namespace aco::nir {
namespace {

unsigned usual_components(const Instruction& instruction, std::span<const Argument> arguments) {
  switch (instruction.op) {
  case Op::load_scalar_arg_amd:
  case Op::load_vector_arg_amd: {
    const uint32_t position = instruction.get(Index::base);
    return position < arguments.size() ? arguments[position].reg_class.dwords() : 1;
  }
  case Op::load_descriptor: return dwords_of(instruction.get<DescriptorType>(Index::desc_type));
  case Op::bindless_image_load: return 4;
  case Op::bindless_image_sparse_load: return 5;
  case Op::lod: return 2;
  case Op::query_levels:
  case Op::texture_samples:
  case Op::fragment_mask_fetch_amd: return 1;
  default: break;
  }
  if (instruction.family() != Family::Texture) return 1;
  const bool is_comparison = instruction.source_for(TextureRole::Comparator) && !instruction.is(Op::tg4);
  return (is_comparison ? 1 : 4) + (instruction.get(Index::is_sparse) != 0);
}

ScalarType usual_type(const Instruction& instruction) {
  const uint8_t bits = data_of(instruction).bits;
  const bool is_count = instruction.is(Op::txs) || instruction.is(Op::query_levels) ||
                        instruction.is(Op::texture_samples) || instruction.is(Op::fragment_mask_fetch_amd);
  return {bits == 1 ? BaseType::Bool : is_count || bits == 8 ? BaseType::Uint : BaseType::Float, bits};
}

uint32_t usual_range(const Instruction& instruction) {
  if (instruction.is(Op::variable)) return 4;
  if (instruction.is(Op::load_descriptor)) return 0;
  return instruction.has(Index::io_semantics) ? 1 : whole_range;
}

uint32_t default_of(Index index, const Instruction& instruction, SoftwareStage stage) {
  switch (index) {
  case Index::align_mul: return std::max(data_of(instruction).bits / 8, 1);
  case Index::atomic_op: return to_word(is_swap(instruction) ? AtomicOp::CompareExchange : AtomicOp::IAdd);
  case Index::bit_size: return 32;
  case Index::dest_type:
  case Index::src_type: return to_word(usual_type(instruction));
  case Index::image_dim: return to_word(instruction.family() == Family::Texture ? SamplerDim::Unknown : SamplerDim::D2);
  case Index::interp_mode: return to_word(Interpolation::Smooth);
  case Index::io_semantics: {
    const unsigned location = first_generic_location(instruction.op, stage) + instruction.get(Index::base);
    return to_word(IoSemantics{.location = std::min(location, 127U)});
  }
  case Index::num_components: return 1;
  case Index::range: return usual_range(instruction);
  case Index::reduction_op: return to_word(Op::iadd);
  case Index::stride: return data_of(instruction).components * bytes_in_variable(data_of(instruction).bits);
  case Index::wrmask: return low_bits(masked_source(instruction).components);
  default: return 0;
  }
}

}  // namespace

WrittenSize usual_size(const Instruction& instruction, std::span<const Argument> arguments, const Target& target,
                       bool is_portable) {
  if (instruction.is(Op::ballot) && is_portable) return {32, 4};
  if (instruction.is(Op::load_reg) && instruction.sources[0]->is(Op::decl_reg))
    return {static_cast<uint8_t>(instruction.sources[0]->get(Index::bit_size)),
            static_cast<uint8_t>(std::max(instruction.sources[0]->get(Index::num_components) & 0xff, 1U))};
  unsigned bits = instruction.get<ScalarType>(Index::dest_type).bits;
  if (instruction.is(Op::ballot) || instruction.is(Op::ballot_relaxed)) bits = target.wave_size();
  return {static_cast<uint8_t>(bits ? bits : 32), static_cast<uint8_t>(usual_components(instruction, arguments))};
}

void set_default_indices(Instruction& instruction, IndexSet given, SoftwareStage stage) {
  for (const Index index : instruction.info().indices())
    if (!given.has(index)) instruction.set(index, default_of(index, instruction, stage));
}

}  // namespace aco::nir
