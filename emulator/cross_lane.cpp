// Reductions, scans and permutes as pseudo-instructions.
//
// The order in which floats are combined is free, but it shows in the last bits. These follow the trees that the
// hardware's lane shuffles make natural, so that they agree with any lowering that uses those.
#include <algorithm>
#include <limits>

#include "emulator/alu/floats.h"
#include "emulator/step.h"

namespace aco::emulator {
namespace {

using Values = std::array<Qword, max_lanes>;

class Reducer {
public:
  Reducer(ReductionFields fields, FloatMode mode)
      : op_(fields.op), bits_(fields.bits), format_(std::max<unsigned>(fields.bits, 16), mode) {}

  Qword identity() const {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    switch (op_) {
    case ReduceOp::IMul: return {1};
    case ReduceOp::FMul: return {format_.encode(1)};
    case ReduceOp::FMin: return {format_.encode(infinity)};
    case ReduceOp::FMax: return {format_.encode(-infinity)};
    case ReduceOp::IMin: return {low_bits(bits_ - 1)};
    case ReduceOp::IMax: return {uint64_t{1} << (bits_ - 1)};
    case ReduceOp::UMin:
    case ReduceOp::IAnd: return {low_bits(bits_)};
    default: return {};
    }
  }

  Qword combine(Qword a, Qword b) const {
    return {apply(a.bits, b.bits) & low_bits(bits_), a.undefined | b.undefined ? ~uint64_t{0} : 0};
  }

private:
  uint64_t apply(uint64_t a, uint64_t b) const {
    const bool is_less = sign_extend(a, bits_) < sign_extend(b, bits_);
    switch (op_) {
    case ReduceOp::IAdd: return a + b;
    case ReduceOp::IMul: return a * b;
    case ReduceOp::FAdd: return format_.encode(format_.add(format_.decode(a), format_.decode(b)));
    case ReduceOp::FMul: return format_.encode(format_.multiply(format_.decode(a), format_.decode(b)));
    case ReduceOp::FMin: return format_.encode(min_number(format_.decode(a), format_.decode(b)));
    case ReduceOp::FMax: return format_.encode(max_number(format_.decode(a), format_.decode(b)));
    case ReduceOp::IMin: return is_less ? a : b;
    case ReduceOp::IMax: return is_less ? b : a;
    case ReduceOp::UMin: return std::min(a, b);
    case ReduceOp::UMax: return std::max(a, b);
    case ReduceOp::IAnd: return a & b;
    case ReduceOp::IOr: return a | b;
    case ReduceOp::IXor: break;
    }
    return a ^ b;
  }

  ReduceOp op_;
  unsigned bits_;
  FloatFormat format_;
};

/// The lane whose partial result a lane takes in at the step of this distance, if any.
std::optional<unsigned> partner_of(const Step& step, unsigned lane, unsigned distance, unsigned cluster) {
  if (step.instruction.is(Opcode::p_reduce)) return lane ^ distance;
  // DPP shifts within a row of 16 (Hillis and Steele). Otherwise a block takes the total of the one before (Sklansky).
  const unsigned row = std::min(cluster, 16U);
  if (distance < row && step.target.has(Feature::Dpp16))
    return lane % row >= distance ? std::optional(lane - distance) : std::nullopt;
  return lane & distance ? std::optional((lane & ~(distance - 1)) - 1) : std::nullopt;
}

void write_result(Step& step, const Values& values, unsigned bytes) {
  const Definition result = step.result();
  for (const Operand operand : step.instruction.operands())
    if (operand.is_value() && operand.reg_class().is_linear_vgpr())
      step.wave.poison({operand.temp(), operand.reg_class(), operand.reg()}, step.wave.all_lanes());
  for (const Definition scratch : step.instruction.definitions().subspan(1))
    step.wave.poison(scratch, step.exec);
  step.wave.poison(result, step.exec);
  bytes = std::min(bytes, result.bytes());
  for (const unsigned lane : LanesIn(result.is_vgpr() ? step.exec : LaneMask{1} << (step.wave.size() - 1)))
    for (unsigned offset = 0; offset < bytes; offset += 4)
      step.wave.write_bytes(result, lane, offset, std::min(bytes - offset, 4U), values[lane].dword(offset / 4));
}

Qword read_value(const Step& step, Operand operand, unsigned lane, unsigned bytes) {
  return Qword::of(step.wave.read_bytes(operand, lane, 0, std::min(bytes, 4U)),
                   bytes == 8 ? step.wave.read_bytes(operand, lane, 4, 4) : Dword());
}

void reduce_or_scan(Step& step) {
  const ReductionFields fields = step.instruction.reduction();
  const Reducer reducer(fields, step.wave.float_mode);
  const unsigned size = step.wave.size();
  const unsigned cluster = fields.cluster_size ? std::min<unsigned>(fields.cluster_size, size) : size;
  const unsigned shift = step.instruction.is(Opcode::p_exclusive_scan);
  Values values;
  for (unsigned lane = 0; lane < size; ++lane) {
    const bool has_value = lane % cluster >= shift && (step.exec >> (lane - shift) & 1);
    values[lane] = has_value ? read_value(step, step.operand(0), lane - shift, fields.bits / 8) : reducer.identity();
  }
  for (unsigned distance = 1; distance < cluster; distance *= 2) {
    const Values before = values;
    for (unsigned lane = 0; lane < size; ++lane)
      if (const std::optional<unsigned> partner = partner_of(step, lane, distance, cluster))
        values[lane] = reducer.combine(before[*partner], before[lane]);
  }
  write_result(step, values, fields.bits / 8);
}

/// The operands are the lane's number, times four unless it is for v_readlane, and the data. A linear VGPR may precede.
void permute(Step& step) {
  const size_t first = step.instruction.is(Opcode::p_bpermute_permlane);
  const unsigned scale = step.instruction.is(Opcode::p_bpermute_readlane) ? 1 : 4;
  const Operand data = step.operand(first + 1);
  const unsigned bytes = std::min(data.bytes(), 4U);
  Values values;
  for (const unsigned lane : LanesIn(step.exec)) {
    const Dword index = step.wave.read(step.operand(first), lane);
    const unsigned source = index.bits / scale;
    const bool exists = !index.undefined && source < step.wave.size() && (step.exec >> source & 1);
    values[lane] = exists ? read_value(step, data, source, bytes) : Qword::of(Dword::poison(), {});
  }
  write_result(step, values, bytes);
}

}  // namespace

bool execute_cross_lane(Step& step) {
  step.instruction.format() == Format::PseudoReduction ? reduce_or_scan(step) : permute(step);
  return true;
}

}  // namespace aco::emulator
