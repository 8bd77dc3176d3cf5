// The values that the constant parameters of NIR's operations may have.

#include <algorithm>
#include <bit>

#include "compiler/ir/names.h"
#include "compiler/nir/formats.h"
#include "compiler/nir/sources.h"
#include "compiler/verify/nir_layers.h"
#include "compiler/verify/reporter.h"

namespace aco::nir {
namespace {

struct Limit {
  Index index;
  std::string_view name;
  uint32_t highest;
};

constexpr Limit limits[] = {
    {Index::component, "component", 3}, {Index::fetch_inactive, "fetch_inactive", 1},
    {Index::offset0, "offset0", 255},   {Index::offset1, "offset1", 255},
    {Index::saturate, "saturate", 1},   {Index::st64, "st64", 1},
    {Index::stream_id, "stream_id", 3}, {Index::ucp_id, "ucp_id", 7},
    {Index::is_sparse, "is_sparse", 1}, {Index::is_shadow, "is_shadow", 1},
};

constexpr Op reductions[] = {Op::iadd, Op::imul, Op::imin, Op::imax, Op::umin, Op::umax, Op::iand,
                             Op::ior,  Op::ixor, Op::fadd, Op::fmul, Op::fmin, Op::fmax};

bool check_argument(Faults& faults, const Instruction& access, std::span<const Argument> arguments, bool is_vector) {
  const uint32_t position = access.get(Index::base);
  if (position >= arguments.size())
    return faults.fail(access, "there is no argument {}; the program has {}", static_cast<int32_t>(position),
                       counted(arguments.size(), "argument"));
  const unsigned dwords = divide_rounding_up((access.has_result() ? access : *access.sources[0]).bytes(), 4);
  const RegClass wanted = is_vector ? RegClass::vgpr(dwords) : RegClass::sgpr(dwords);
  if (arguments[position].reg_class == wanted) return true;
  return faults.fail(access, "argument {} has the class {}, not {}", position, spell(arguments[position].reg_class),
                     spell(wanted));
}

bool check_alignment(Faults& faults, const Instruction& access) {
  const uint32_t multiple = access.get(Index::align_mul);
  if (!std::has_single_bit(multiple)) return faults.fail(access, "align_mul must be a power of two, not {}", multiple);
  return access.get(Index::align_offset) < multiple || faults.fail(access, "align_offset must be less than align_mul");
}

bool check_mask(Faults& faults, const Instruction& instruction) {
  const Instruction& data = masked_source(instruction);
  if (instruction.get(Index::wrmask) <= low_bits(data.components)) return true;
  return faults.fail(instruction, data, "wrmask names more than the {} of {}", counted(data.components, "component"),
                     faults.label(data));
}

bool check_reduction(Faults& faults, const Instruction& reduction) {
  const Op op = reduction.get<Op>(Index::reduction_op);
  if (std::ranges::find(reductions, op) == std::end(reductions))
    return faults.fail(reduction, "{} cannot combine the values of lanes", info_of(op).name);
  if (info_of(op).result.base == BaseType::Float && reduction.bits < 16)
    return faults.fail(reduction, "{} needs a float of 16, 32 or 64 bits", info_of(op).name);
  return true;
}

bool check_atomic(Faults& faults, const Instruction& atomic) {
  const auto op = atomic.get<AtomicOp>(Index::atomic_op);
  const bool compares = op == AtomicOp::CompareExchange || op == AtomicOp::FCompareExchange;
  if (compares == is_swap(atomic)) return true;
  return faults.fail(atomic, "{} {} cmpxchg or fcmpxchg", atomic.name(), is_swap(atomic) ? "needs" : "cannot do");
}

bool check_type(Faults& faults, const Instruction& instruction, Index index) {
  const Instruction& value = data_of(instruction);
  const unsigned bits = instruction.get<ScalarType>(index).bits;
  if (!bits || bits == value.bits) return true;
  return faults.fail(instruction, value, "{} has {}, but its type has {}", faults.label(value),
                     counted(value.bits, "bit"), bits);
}

bool check_descriptor(Faults& faults, const Instruction& load) {
  const unsigned dwords = dwords_of(load.get<DescriptorType>(Index::desc_type));
  return load.components == dwords ||
         faults.fail(load, load, "a descriptor of this type has {} dwords, not {}", dwords, load.components);
}

bool check_index(Faults& faults, const Instruction& instruction, Index index, uint32_t value) {
  switch (index) {
  case Index::align_mul: return check_alignment(faults, instruction);
  case Index::atomic_op: return check_atomic(faults, instruction);
  case Index::cluster_size:
    return !value || (std::has_single_bit(value) && value <= 128) ||
           faults.fail(instruction, "cluster_size must be 0 or a power of two up to 128, not {}", value);
  case Index::desc_type: return check_descriptor(faults, instruction);
  case Index::dest_type:
  case Index::src_type: return check_type(faults, instruction, index);
  case Index::format:
    if (value >= formats().size()) return faults.fail(instruction, "there is no format {}", value);
    return value || !instruction.is(Op::load_typed_buffer_amd) ||
           faults.fail(instruction, "a typed load needs a format");
  case Index::reduction_op: return check_reduction(faults, instruction);
  case Index::wrmask: return check_mask(faults, instruction);
  default: break;
  }
  const Limit* limit = std::ranges::find(limits, index, &Limit::index);
  if (limit == std::end(limits) || value <= limit->highest) return true;
  return faults.fail(instruction, "{} must be from 0 to {}", limit->name, limit->highest);
}

}  // namespace

bool check_indices(Faults& faults, const Instruction& instruction, std::span<const Argument> arguments) {
  const std::span<const Index> indices = instruction.info().indices();
  for (size_t place = 0; place < indices.size(); ++place)
    if (!check_index(faults, instruction, indices[place], static_cast<uint32_t>(instruction.data[place]))) return false;
  switch (instruction.op) {
  case Op::load_scalar_arg_amd:
  case Op::store_scalar_arg_amd: return check_argument(faults, instruction, arguments, false);
  case Op::load_vector_arg_amd:
  case Op::store_vector_arg_amd: return check_argument(faults, instruction, arguments, true);
  default: return true;
  }
}

}  // namespace aco::nir
