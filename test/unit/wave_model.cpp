#include "test/unit/wave_model.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>

#include <gtest/gtest.h>

namespace aco::test {
namespace {

using enum Opcode;

/// The lane that `lane` reads under a DPP control, if any.
std::optional<unsigned> dpp_source(unsigned control, unsigned lane) {
  const unsigned row = lane & 48;
  const unsigned amount = control & 15;
  if (control <= 0xff) return (lane & ~3U) | (control >> 2 * (lane & 3) & 3);
  if (control - amount == 0x110) return lane - row >= amount ? std::optional(lane - amount) : std::nullopt;
  if (control - amount == 0x160) return lane ^ amount;
  switch (control) {
  case 0x138: return lane > 0 ? std::optional(lane - 1) : std::nullopt;
  case 0x140: return lane ^ 15;
  case 0x141: return lane ^ 7;
  case 0x142: return row > 0 ? std::optional(row - 1) : std::nullopt;
  case 0x143: return lane >= 32 ? std::optional(31U) : std::nullopt;
  default: ADD_FAILURE() << "no model of DPP control " << control; return std::nullopt;
  }
}

unsigned swizzle_source(unsigned pattern, unsigned lane) {
  if (pattern & 0x8000) return (lane & ~3U) | (pattern >> 2 * (lane & 3) & 3);
  return (lane & 32) | ((((lane & pattern) | pattern >> 5) ^ pattern >> 10) & 31);
}

/// A second result, if there is one, is the carry.
struct LaneResult {
  uint64_t value;
  bool carry = false;
};

LaneResult with_carry(uint64_t sum) { return {sum, sum >> 32 != 0}; }

LaneResult compute(Opcode opcode, uint64_t a, uint64_t b, uint64_t c) {
  const auto floats = [&](unsigned width, auto operation) -> LaneResult {
    return {bits_from_float(operation(float_from_bits(a, width), float_from_bits(b, width)), width)};
  };
  const auto add = [](double x, double y) { return x + y; };
  const auto multiply = [](double x, double y) { return x * y; };
  const auto least = [](double x, double y) { return std::fmin(x, y); };
  const auto most = [](double x, double y) { return std::fmax(x, y); };
  const auto below = [&](unsigned width) { return sign_extend(a, width) < sign_extend(b, width); };
  // clang-format off
  switch (opcode) {
  case v_mov_b32: case v_mov_b16: return {a};
  case v_cndmask_b32: return {c ? b : a};
  case v_and_b32: return {a & b};
  case v_or_b32: return {a | b};
  case v_xor_b32: return {a ^ b};
  case v_lshlrev_b32: return {b << (a & 31)};
  case v_lshrrev_b32: return {b >> (a & 31)};
  case v_bfi_b32: return {(a & b) | (~a & c)};
  case v_bfe_u32: return {a >> b & low_bits(c)};
  case v_bfe_i32: return {static_cast<uint64_t>(sign_extend(a >> b, c))};
  case v_add_u16: return {(a + b) & 0xffff};
  case v_add_u32: case v_add_co_u32: case v_add_co_u32_e64: return with_carry(a + b);
  case v_addc_co_u32: return with_carry(a + b + c);
  case v_mul_u32_u24: return {(a & 0xffffff) * (b & 0xffffff)};
  case v_mul_lo_u32: return {a * b};
  case v_mul_hi_u32: return {a * b >> 32};
  case v_min_u16: case v_min_u16_e64: return {std::min(a & 0xffff, b & 0xffff)};
  case v_max_u16: case v_max_u16_e64: return {std::max(a & 0xffff, b & 0xffff)};
  case v_min_i16: case v_min_i16_e64: return {(below(16) ? a : b) & 0xffff};
  case v_max_i16: case v_max_i16_e64: return {(below(16) ? b : a) & 0xffff};
  case v_min_u32: return {std::min(a, b)};
  case v_max_u32: return {std::max(a, b)};
  case v_min_i32: return {below(32) ? a : b};
  case v_max_i32: return {below(32) ? b : a};
  case v_cmpx_le_u32: return {0, a <= b};
  case v_cmp_lt_u64: return {0, a < b};
  case v_cmp_gt_u64: return {0, a > b};
  case v_cmp_lt_i64: return {0, below(64)};
  case v_cmp_gt_i64: return {0, a != b && !below(64)};
  case v_add_f16: return floats(16, add);
  case v_add_f32: return floats(32, add);
  case v_add_f64: case v_add_f64_e64: return floats(64, add);
  case v_mul_f16: return floats(16, multiply);
  case v_mul_f32: return floats(32, multiply);
  case v_mul_f64: case v_mul_f64_e64: return floats(64, multiply);
  case v_min_f16: return floats(16, least);
  case v_min_f32: return floats(32, least);
  case v_min_f64: case v_min_f64_e64: return floats(64, least);
  case v_max_f16: return floats(16, most);
  case v_max_f32: return floats(32, most);
  case v_max_f64: case v_max_f64_e64: return floats(64, most);
  default: ADD_FAILURE() << "no model of " << name_of(opcode); return {0};
  }
  // clang-format on
}

}  // namespace

double float_from_bits(uint64_t bits, unsigned width) {
  if (width == 64) return std::bit_cast<double>(bits);
  if (width == 32) return std::bit_cast<float>(static_cast<uint32_t>(bits));
  const auto exponent = static_cast<int>(bits >> 10 & 31);
  const double magnitude = exponent == 31  ? INFINITY
                           : exponent == 0 ? 0
                                           : std::ldexp(static_cast<double>(1024 + (bits & 1023)), exponent - 25);
  return bits & 0x8000 ? -magnitude : magnitude;
}

uint64_t bits_from_float(double value, unsigned width) {
  if (width == 64) return std::bit_cast<uint64_t>(value);
  const auto single = std::bit_cast<uint32_t>(static_cast<float>(value));
  if (width == 32) return single;
  const uint32_t sign = single >> 16 & 0x8000;
  if (value == 0) return sign;
  return std::abs(value) > 65504 ? sign | 0x7c00 : sign | (((single >> 13) - ((127 - 15) << 10)) & 0x7fff);
}

WaveModel::WaveModel(const Target& target, std::mt19937_64& random) : target_(target) {
  // One draw seeds a cheaper sequence: there are many registers and many waves.
  auto source = [state = random()]() mutable {
    state = state * 6364136223846793005 + 1442695040888963407;
    return static_cast<uint32_t>(state >> 32);
  };
  std::ranges::generate(sgprs_, std::ref(source));
  for (Lanes& lanes : vgprs_)
    std::ranges::generate(lanes, std::ref(source));
}

uint64_t WaveModel::read(RegRange range, unsigned lane) const {
  const auto dword = [&](PhysReg reg) -> uint64_t {
    return reg.is_vgpr() ? vgprs_.at(reg.number())[storage_lane(reg, lane)] : sgprs_[reg.index()];
  };
  if (range.bytes == 8) return dword(range.first) | dword(range.first.plus_dwords(1)) << 32;
  return dword(range.first) >> 8 * range.first.byte() & low_bits(8 * range.bytes);
}

void WaveModel::write(RegRange range, uint64_t value, unsigned lane) {
  const PhysReg reg = range.first;
  if (range.bytes == 8) write({reg.plus_dwords(1), 4}, value >> 32, lane);
  uint32_t& dword = reg.is_vgpr() ? vgprs_.at(reg.number())[storage_lane(reg, lane)] : sgprs_[reg.index()];
  const uint64_t mask = low_bits(8 * range.bytes) << 8 * reg.byte();
  dword = static_cast<uint32_t>((dword & ~mask) | (value << 8 * reg.byte() & mask));
}

uint64_t WaveModel::read(Operand operand, unsigned lane) const {
  return operand.is_constant() ? operand.bits64() : read(operand.range(), lane);
}

void WaveModel::execute(const Instruction& instruction) {
  switch (instruction.opcode()) {
  case v_readlane_b32:
  case v_readlane_b32_e64:
    return write(instruction.definition().range(), read(instruction.operand(0), instruction.operand(1).bits()));
  case v_writelane_b32:
  case v_writelane_b32_e64:
    return write(instruction.definition().range(), read(instruction.operand(0), 0), instruction.operand(1).bits());
  case ds_swizzle_b32:
  case ds_bpermute_b32:
  case v_permlanex16_b32:
  case v_permlane64_b32: return execute_permute(instruction);
  default: return instruction.is_salu() ? execute_scalar(instruction) : execute_vector(instruction);
  }
}

void WaveModel::execute_scalar(const Instruction& instruction) {
  const uint64_t a = read(instruction.operand(0), 0);
  const uint64_t b = instruction.operands().size() > 1 ? read(instruction.operand(1), 0) : 0;
  uint64_t result = 0;
  // clang-format off
  switch (instruction.opcode()) {
  case s_mov_b32: case s_mov_b64: result = a; break;
  case s_not_b32: case s_not_b64: result = ~a; break;
  case s_bfm_b32: case s_bfm_b64: result = low_bits(a) << b; break;
  case s_andn2_b64: result = a & ~b; break;
  case s_or_saveexec_b32: case s_or_saveexec_b64:
    result = b;
    write(instruction.definition(2).range(), a | b);
    break;
  case s_wqm_b32: case s_wqm_b64:
    for (unsigned quad = 0; quad < 64; quad += 4) result |= a >> quad & 15 ? uint64_t{15} << quad : 0;
    break;
  case s_bitreplicate_b64_b32:
    for (unsigned bit = 0; bit < 64; ++bit) result |= (a >> bit / 2 & 1) << bit;
    break;
  default: ADD_FAILURE() << "no model of " << instruction.name();
  }
  // clang-format on
  write(instruction.definition().range(), result);
  if (instruction.definitions().size() > 1) write(instruction.definition(1).range(), result != 0);
}

/// An inactive lane reads as zero.
void WaveModel::execute_permute(const Instruction& instruction) {
  const Operand data = instruction.operand(instruction.is(ds_bpermute_b32) ? 1 : 0);
  Lanes results{};
  for (unsigned lane = 0; lane < target_.wave_size(); ++lane) {
    unsigned source = lane ^ 32;
    if (instruction.is(ds_swizzle_b32)) {
      source = swizzle_source(instruction.memory().offset, lane);
    } else if (instruction.is(ds_bpermute_b32)) {
      source = read(instruction.operand(0), lane) / 4 % target_.wave_size();
      if (target_.has(Feature::HalfWaveBpermute)) source = (lane & 32) | (source & 31);
    } else if (instruction.is(v_permlanex16_b32)) {
      source = ((lane & 48) ^ 16) | (read(instruction.operand(lane & 8 ? 2 : 1), 0) >> 4 * (lane & 7) & 15);
    }
    if (is_active(source)) results[lane] = static_cast<uint32_t>(read(data, source));
  }
  for (unsigned lane = 0; lane < target_.wave_size(); ++lane)
    if (is_active(lane)) write(instruction.definition().range(), results[lane], lane);
}

void WaveModel::execute_vector(const Instruction& instruction) {
  const ValuFields& fields = instruction.valu();
  const bool reads_mask = instruction.is(v_cndmask_b32) || instruction.is(v_addc_co_u32);
  const uint64_t active = exec();
  std::array<uint64_t, 64> results{};
  uint64_t written = 0;
  uint64_t carries = 0;
  for (unsigned lane = 0; lane < target_.wave_size(); ++lane) {
    if (!(active >> lane & 1)) continue;
    std::array<uint64_t, 3> sources{};
    for (size_t i = 0; i < instruction.operands().size(); ++i)
      sources.at(i) = read(instruction.operand(i), lane);
    if (reads_mask) sources[2] = sources[2] >> lane & 1;
    if (fields.is_dpp()) {
      const std::optional<unsigned> source = dpp_source(fields.dpp16.control, lane);
      const bool exists = source && (active >> *source & 1 || fields.dpp16.fetch_inactive);
      if (!(fields.dpp16.row_mask >> lane / 16 & 1) || (!exists && !fields.dpp16.bound_ctrl)) continue;
      sources[0] = exists ? read(instruction.operand(0), *source) : 0;
    }
    const LaneResult result = compute(instruction.opcode(), sources[0], sources[1], sources[2]);
    results[lane] = result.value;
    written |= uint64_t{1} << lane;
    carries |= uint64_t{result.carry} << lane;
  }

  for (const Definition result : instruction.definitions()) {
    if (result.is_sgpr()) {
      write(result.range(), carries);
      continue;
    }
    EXPECT_TRUE(result.bytes() >= 4 || fields.is_sdwa() || target_.has(Feature::Alu16BitPreservesRest));
    for (unsigned lane = 0; lane < target_.wave_size(); ++lane)
      if (written >> lane & 1) write(result.range(), results[lane], lane);
  }
}

}  // namespace aco::test
