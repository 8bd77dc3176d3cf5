// Runs one lane of what `make_random_nir` makes. It knows nothing of waves, registers or divergence.
#include <algorithm>
#include <bit>
#include <cstdlib>

#include "compiler/nir/evaluate.h"
#include "compiler/nir/structure.h"
#include "compiler/support/arithmetic.h"
#include "test/unit/random_nir.h"

namespace aco::test {
namespace {

using nir::Op;

uint64_t sum_of_differences(uint64_t a, uint64_t b) {
  uint64_t sum = 0;
  for (unsigned shift = 0; shift < 32; shift += 8)
    sum += std::abs(static_cast<int>(a >> shift & 0xff) - static_cast<int>(b >> shift & 0xff));
  return sum;
}

/// The operations that the generator uses. `bits` is the size of the first source.
std::optional<uint64_t> compute(Op op, unsigned bits, uint64_t a, uint64_t b, uint64_t c) {
  const int64_t signed_a = sign_extend(a, bits);
  const int64_t signed_b = sign_extend(b, bits);
  switch (op) {
  case Op::i2i16:
  case Op::i2i32:
  case Op::i2i64: return signed_a;
  case Op::u2f32: return std::bit_cast<uint32_t>(static_cast<float>(a));
  case Op::bcsel: return a ? b : c;
  case Op::inot: return ~a;
  case Op::iabs: return std::abs(signed_a);
  case Op::iand: return a & b;
  case Op::ior: return a | b;
  case Op::ixor: return a ^ b;
  case Op::iadd: return a + b;
  case Op::isub: return a - b;
  case Op::imul: return a * b;
  case Op::umul_high: return a * b >> bits;
  case Op::uadd_sat: return std::min(a + b, low_bits(bits));
  case Op::usub_sat: return a - std::min(a, b);
  case Op::umin: return std::min(a, b);
  case Op::umax: return std::max(a, b);
  case Op::imin: return std::min(signed_a, signed_b);
  case Op::imax: return std::max(signed_a, signed_b);
  case Op::ishl: return a << b % bits;
  case Op::ushr: return a >> b % bits;
  case Op::ishr: return signed_a >> b % bits;
  case Op::bfm: return low_bits(a % 32) << b % 32;
  case Op::ubfe: return a >> b % 32 & low_bits(c % 32);
  case Op::bitfield_select: return (a & b) | (~a & c);
  case Op::bit_count: return std::popcount(a);
  case Op::extract_u8: return a >> 8 * b & 0xff;
  case Op::extract_i8: return sign_extend(a >> 8 * b, 8);
  case Op::insert_u8: return (a & 0xff) << 8 * b;
  case Op::sad_u8x4: return sum_of_differences(a, b) + c;
  case Op::ieq: return a == b;
  case Op::ine: return a != b;
  case Op::flt:  // Both are positive.
  case Op::ult: return a < b;
  case Op::uge: return a >= b;
  case Op::ilt: return signed_a < signed_b;
  case Op::ige: return signed_a >= signed_b;
  case Op::mov:
  case Op::b2i32:
  case Op::u2u8:
  case Op::u2u16:
  case Op::u2u32:
  case Op::u2u64: return a;
  default: return std::nullopt;
  }
}

class Interpreter {
public:
  Interpreter(const nir::Shader& shader, const std::array<uint32_t, random_nir_arguments>& arguments,
              std::optional<uint64_t> undefined)
      : structure_(shader, scratch_), arguments_(arguments), undefined_(undefined), values_(shader.id_count()) {
    memory_.fill(0);
  }

  std::vector<Evaluation> run() {
    size_t blocks_left = 100000;
    for (BlockId block(0); block && blocks_left-- > 0; block = leave(block)) {
      for (const nir::Instruction* instruction : structure_.instructions(block)) {
        if (instruction->is_jump()) continue;
        if (!instruction->is(Op::phi)) values_[instruction->id] = evaluate(*instruction);
        trace_.push_back({instruction, values_[instruction->id]});
      }
    }
    return std::move(trace_);
  }

private:
  std::optional<uint64_t> read(nir::Source source) const { return values_[source->id][source.swizzle[0]]; }

  NirValue evaluate(const nir::Instruction& instruction) {
    NirValue result;
    switch (instruction.op) {
    case Op::unit_test_amd: return values_[instruction.sources[0]->id];
    case Op::demote: return {1};
    case Op::demote_if: return {read(instruction.sources[0])};
    case Op::load_scalar_arg_amd:
    case Op::load_vector_arg_amd: return {arguments_[instruction.get(nir::Index::base)]};
    case Op::store_scratch:
      for (unsigned i = 0; i < instruction.sources[0]->components; ++i)
        if (instruction.get(nir::Index::wrmask) >> i & 1)
          memory_at(instruction.sources[1], i) = read(instruction.sources[0].component(i));
      return {};
    default:
      for (unsigned i = 0; i < instruction.components; ++i)
        if (const std::optional<uint64_t> value = evaluate_component(instruction, i))
          result[i] = *value & low_bits(instruction.bits);
      return result;
    }
  }

  std::optional<uint64_t> evaluate_component(const nir::Instruction& instruction, unsigned component) {
    if (instruction.is(Op::undefined)) return undefined_;
    if (instruction.is(Op::load_const)) return instruction.data[component];
    if (instruction.is(Op::load_scratch)) return memory_at(instruction.sources[0], component);
    if (instruction.has(nir::Property::Gathers)) return read(instruction.sources[component]);
    std::array<uint64_t, 4> sources = {};
    unsigned shared_bits = instruction.bits;
    for (size_t i = 0; i < instruction.sources.size(); ++i) {
      const std::optional<uint64_t> source = read(instruction.sources[i].component(component));
      if (!source) return std::nullopt;
      sources[i] = *source;
      if (instruction.info().source(i).bits == nir::Slot::shared) shared_bits = instruction.sources[i]->bits;
    }
    if (const auto result = compute(instruction.op, instruction.sources[0]->bits, sources[0], sources[1], sources[2]))
      return result;
    return nir::evaluate(instruction.op, shared_bits, std::span(sources).first(instruction.sources.size()));
  }

  std::optional<uint64_t>& memory_at(nir::Source offset, unsigned dword) {
    return memory_.at(read(offset).value_or(0) / 4 + dword);
  }

  BlockId leave(BlockId block) {
    const auto& [first, second] = structure_[block].succs;
    if (second) return read(structure_[first].marker->sources[0]) == 1U ? first : second;
    if (!first) return first;
    const std::span<nir::Instruction* const> phis = structure_.phis(first);
    std::vector<NirValue> arriving;
    for (const nir::Instruction* phi : phis)
      arriving.push_back(values_[phi->sources[structure_.position_among_preds(block)]->id]);
    for (size_t i = 0; i < phis.size(); ++i)
      values_[phis[i]->id] = arriving[i];
    return first;
  }

  Arena scratch_;
  nir::Structure structure_;
  std::array<uint32_t, random_nir_arguments> arguments_;
  std::optional<uint64_t> undefined_;
  std::array<std::optional<uint64_t>, 16> memory_;
  IdVector<nir::ValueId, NirValue> values_;
  std::vector<Evaluation> trace_;
};

}  // namespace

std::vector<Evaluation> interpret_lane(const nir::Shader& shader,
                                       const std::array<uint32_t, random_nir_arguments>& arguments,
                                       std::optional<uint64_t> undefined) {
  return Interpreter(shader, arguments, undefined).run();
}

}  // namespace aco::test
