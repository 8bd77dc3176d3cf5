// The hardware adds an unsigned 32-bit offset and a constant to an address for free. The sum that makes the address is
// searched for those, a few additions deep, and the remaining terms are added up again.
#include "compiler/nir/abi/addresses.h"

#include <algorithm>

#include "compiler/nir/builder.h"

namespace aco::nir {
namespace {

struct GlobalAccess {
  Op portable;
  Op lowered;
  /// Which source the address is.
  unsigned address;
};

constexpr GlobalAccess global_accesses[] = {
    {Op::load_global, Op::load_global_amd, 0},
    {Op::store_global, Op::store_global_amd, 1},
    {Op::global_atomic, Op::global_atomic_amd, 0},
    {Op::global_atomic_cas, Op::global_atomic_swap_amd, 0},
};

Source operand_of(Source result, size_t position) { return result->sources[position].component(result.swizzle[0]); }

/// The dword of which a value of 64 bits is the zero extension.
std::optional<Source> narrow_part(Source value) {
  const bool is_extended = value->is(Op::u2u64)
                               ? value->sources[0]->bits == 32
                               : value->is(Op::pack_64_2x32_split) && constant_of(operand_of(value, 1)) == 0;
  return is_extended ? std::optional(operand_of(value, 0)) : std::nullopt;
}

struct AddressParts {
  explicit AddressParts(Source address) { take(address, 0); }

  bool is_split() const { return offset || constant != 0; }

  std::vector<Source> terms;
  std::optional<Source> offset;
  int32_t constant = 0;

private:
  static constexpr unsigned max_depth = 4;
  static constexpr int64_t max_constant = 1 << 30;

  /// Whether some of it went into the offset or the constant.
  bool take(Source given, unsigned depth) {
    const Source value = origin_of(given);
    if (const std::optional<uint64_t> known = constant_of(value)) {
      const auto sum = static_cast<int64_t>(*known + static_cast<uint64_t>(int64_t{constant}));
      if (depth != 0 && -max_constant <= sum && sum <= max_constant) {
        constant = static_cast<int32_t>(sum);
        return true;
      }
    } else if (depth != 0 && !offset && narrow_part(value)) {
      offset = narrow_part(value);
      return true;
    } else if (value->is(Op::iadd) && depth < max_depth) {
      const size_t earlier = terms.size();
      const bool left = take(operand_of(value, 0), depth + 1);
      if (take(operand_of(value, 1), depth + 1) || left) return true;
      terms.resize(earlier);
    }
    terms.push_back(value);
    return false;
  }
};

void lower_access(Transform& transform, Rewriter& rewriter, Instruction& access, const GlobalAccess& row) {
  transform.apply("lower-interface/global", access);
  std::vector<Source> sources(access.sources.begin(), access.sources.end());
  const AddressParts parts(sources[row.address]);
  const bool is_split = parts.is_split() && transform.may_apply("lower-interface/global-offset", access);
  if (is_split) {
    Instruction* sum = parts.terms.empty() ? &rewriter.constant(0, 64) : &rewriter.value(parts.terms.front());
    for (size_t i = 1; i < parts.terms.size(); ++i)
      sum = &rewriter.alu(Op::iadd, {*sum, parts.terms[i]});
    sources[row.address] = *sum;
  }
  sources.emplace_back(is_split && parts.offset ? rewriter.value(*parts.offset) : rewriter.constant(0));

  Instruction& lowered = rewriter.emit(row.lowered, sources, access.bits, access.components);
  for (const Index index : access.info().indices())
    lowered.set(index, access.get(index));
  lowered.set(Index::base, is_split ? parts.constant : 0);
  if (access.has_result()) rewriter.replace(access, lowered);
}

}  // namespace

void lower_addresses(Transform& transform) {
  Rewriter rewriter(transform.shader);
  for (Instruction* instruction : transform.shader.body) {
    rewriter.visit(*instruction);
    const auto* row = std::ranges::find(global_accesses, instruction->op, &GlobalAccess::portable);
    if (row != std::end(global_accesses))
      lower_access(transform, rewriter, *instruction, *row);
    else
      rewriter.append(*instruction);
  }
  rewriter.commit();
}

}  // namespace aco::nir
