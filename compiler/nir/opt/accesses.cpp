#include "compiler/nir/opt/accesses.h"

#include <algorithm>
#include <numeric>

#include "compiler/nir/sources.h"
#include "compiler/support/arithmetic.h"

namespace aco::nir {
namespace {

constexpr AccessKind kinds[] = {
    {Op::load_ubo, AddressSpace::Uniform, 1},       {Op::load_push_constant, AddressSpace::PushConstant, 0},
    {Op::load_constant, AddressSpace::Constant, 0}, {Op::load_ssbo, AddressSpace::Storage, 1},
    {Op::store_ssbo, AddressSpace::Storage, 2},     {Op::load_global, AddressSpace::Global, 0},
    {Op::store_global, AddressSpace::Global, 1},    {Op::load_shared, AddressSpace::Shared, 0},
    {Op::store_shared, AddressSpace::Shared, 1},    {Op::load_scratch, AddressSpace::Scratch, 0},
    {Op::store_scratch, AddressSpace::Scratch, 1},
};

/// How many operations of one offset are looked into.
constexpr unsigned search_budget = 16;

}  // namespace

const AccessKind* access_kind_of(const Instruction& instruction) {
  if (!instruction.info().is_intrinsic()) return nullptr;
  const AccessKind* kind = std::ranges::find(kinds, instruction.op, &AccessKind::op);
  return kind != std::end(kinds) && data_of(instruction).bits >= 8 ? kind : nullptr;
}

Alignment Alignment::of(const Instruction& access) {
  const uint32_t multiple = access.get(Index::align_mul);
  return multiple != 0 ? Alignment{multiple, access.get(Index::align_offset)} : Alignment{data_of(access).bits / 8U};
}

OffsetSum::OffsetSum(const Instruction& access) {
  const Source offset = access.sources[access_kind_of(access)->offset];
  unsigned budget = search_budget;
  if (!add(offset, 1, budget)) {
    constant = count_ = 0;
    add_term(offset, 1);
  }
  constant = sign_extend(static_cast<uint64_t>(constant) + access.get<int32_t>(Index::base), offset->bits);
}

bool OffsetSum::add(Source source, uint64_t factor, unsigned& budget) {
  source = origin_of(source);
  if (const std::optional<uint64_t> value = constant_of(source)) {
    constant = static_cast<int64_t>(constant + *value * factor);
    return true;
  }
  if (budget == 0 || source->family() != Family::Alu || source->sources.size() != 2) return add_term(source, factor);
  --budget;
  const Source a = source->sources[0].component(source.swizzle[0]);
  const Source b = source->sources[1].component(source.swizzle[0]);
  if (source->is(Op::iadd) || source->is(Op::isub))
    return add(a, factor, budget) && add(b, source->is(Op::iadd) ? factor : -factor, budget);
  const std::optional<uint64_t> left = constant_of(a);
  const std::optional<uint64_t> right = constant_of(b);
  if (source->is(Op::ishl) && right) return add(a, factor << *right % a->bits, budget);
  if (source->is(Op::imul) && right) return add(a, factor * *right, budget);
  if (source->is(Op::imul) && left) return add(b, factor * *left, budget);
  return add_term(source, factor);
}

bool OffsetSum::add_term(Source source, uint64_t factor) {
  unsigned place = 0;
  while (place < count_ && (terms_[place].value != source.value || terms_[place].component != source.swizzle[0]))
    ++place;
  if (place == max_terms) return false;
  if (place == count_) terms_[count_++] = {source.value, source.swizzle[0], 0};
  terms_[place].factor = sign_extend(terms_[place].factor + factor, source->bits);
  return true;
}

bool OffsetSum::has_terms_of(const OffsetSum& other) const {
  return std::ranges::is_permutation(std::span(terms_).first(count_), std::span(other.terms_).first(other.count_));
}

uint64_t OffsetSum::stride() const {
  uint64_t stride = 0;
  for (const Multiple& term : std::span(terms_).first(count_))
    stride = std::gcd(stride, std::min(term.factor, -term.factor));
  return stride;
}

bool have_same_buffer(const Instruction& a, const Instruction& b) {
  const AccessKind& first = *access_kind_of(a);
  const AccessKind& second = *access_kind_of(b);
  return first.space == second.space &&
         (!first.has_descriptor() || a.sources[first.offset - 1].value == b.sources[second.offset - 1].value);
}

bool are_different_bindings(const Instruction& a, const Instruction& b) {
  return a.is(Op::load_descriptor) && b.is(Op::load_descriptor) &&
         (a.get(Index::desc_set) != b.get(Index::desc_set) || a.get(Index::binding) != b.get(Index::binding));
}

bool has_safe_offset(const Instruction& load) {
  const std::optional<uint64_t> offset = constant_of(load.sources.back());
  if (!offset || *offset > INT32_MAX) return false;
  return !load.is(Op::load_push_constant) || *offset + load.bytes() <= load.get(Index::range);
}

Instruction& add_to_offset(Builder& builder, Instruction& offset, int64_t bytes) {
  if (bytes == 0) return offset;
  if (const std::optional<uint64_t> constant = constant_of(offset))
    return builder.constant(*constant + bytes, offset.bits);
  Instruction& sum = builder.compute(Op::iadd, {offset, bytes});
  sum.marks.set(Mark::NoUnsignedWrap, bytes > 0);
  return sum;
}

void shift_access(Builder& builder, Instruction& access, int64_t bytes) {
  (Alignment::of(access) + bytes).give_to(access);
  const bool keeps_range = access.is(Op::load_push_constant) && constant_of(access.sources[0]);
  if (access.has(Index::range) && !keeps_range) access.set(Index::range, UINT32_MAX);
  if (access.has(Index::range_base)) access.set(Index::range_base, 0U);
  if (access.has(Index::base)) {
    // The base takes all that leaves it positive.
    const int64_t step = std::max(bytes, -int64_t{access.get<int32_t>(Index::base)});
    access.set(Index::base, static_cast<int32_t>(access.get<int32_t>(Index::base) + step));
    if (keeps_range)
      access.set(Index::range,
                 static_cast<uint32_t>(std::clamp<int64_t>(access.get(Index::range) - step, 0, UINT32_MAX)));
    bytes -= step;
  }
  Source& offset = access.sources[access_kind_of(access)->offset];
  offset = add_to_offset(builder, *offset, bytes);
}

}  // namespace aco::nir
