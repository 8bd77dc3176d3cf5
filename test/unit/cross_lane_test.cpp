// Runs cross-lane instructions and their code in the emulator, on random waves, and compares both with what they mean.

#include "compiler/hw/lower/cross_lane.h"

#include <cmath>
#include <vector>

#include <gtest/gtest.h>

#include "compiler/verify/verify.h"
#include "emulator/alu/floats.h"
#include "test/unit/targets.h"
#include "test/unit/wave_state.h"

namespace aco::test {
namespace {

/// Each bit is set once in 2^`rarity` times.
uint64_t sparse_bits(std::mt19937_64& random, unsigned rarity) {
  uint64_t bits = ~uint64_t{0};
  for (unsigned i = 0; i < rarity; ++i)
    bits &= random();
  return bits;
}

constexpr unsigned waves_per_case = 4;
constexpr unsigned vgpr_count = 16;

/// One pseudo-instruction and its code.
class Lowered {
public:
  Lowered(const Target& target, Opcode opcode, const std::vector<Definition>& results,
          const std::vector<Operand>& operands, ReductionFields fields = {})
      : program_(target),
        original_(target),
        pseudo_(Instruction::create(program_.arena(), opcode, results.size(), operands.size(), 1)) {
    std::ranges::copy(results, pseudo_.definitions().begin());
    std::ranges::copy(operands, pseudo_.operands().begin());
    if (pseudo_.format() == Format::PseudoReduction) pseudo_.reduction() = fields;

    Arena scratch;
    Diagnostics diagnostics;
    PassContext context{diagnostics, scratch};
    Block& block = program_.add_block();
    block.kind = {BlockKind::Uniform, BlockKind::TopLevel};
    block.instructions.push_back(&pseudo_);
    program_.form = Form::OutOfSsa;
    original_ = program_.clone();
    Builder(original_, original_.blocks.front().instructions).emit(Opcode::s_endpgm);

    BlockRewriter rewriter(program_, scratch);
    lower_cross_lane(rewriter, pseudo_, diagnostics);
    rewriter.emit(Opcode::s_endpgm);
    rewriter.commit(block);
    program_.form = Form::Hardware;
    if (!diagnostics.has_errors()) verify_program(program_, context);
    for (const Diagnostic& message : diagnostics.messages())
      ADD_FAILURE() << message.message;
  }

  /// Expects no change to any register but the results in active lanes and the temporaries.
  WaveState run(const WaveState& before) const {
    WaveState wave = before.after(program_);
    for (unsigned index = 0; index < PhysReg::vgpr(ordinary_vgprs).index(); ++index) {
      const PhysReg reg(index);
      uint32_t result_bits = 0;
      for (int byte = 0; byte < 4; ++byte)
        if (pseudo_.writes({reg.plus_bytes(byte), 1})) result_bits |= 0xffU << 8 * byte;
      uint32_t strays = 0;
      for (unsigned lane = 0; lane < (reg.is_vgpr() ? program_.target.wave_size() : 1); ++lane) {
        const bool may_write = result_bits && (!reg.is_vgpr() || before.is_active(lane));
        strays |= (wave.lanes_of(reg)[lane] ^ before.lanes_of(reg)[lane]) & ~(may_write ? result_bits : 0);
      }
      EXPECT_EQ(strays, 0U) << "register " << index << " changed";
    }
    return wave;
  }

  /// What the emulator makes of the pseudo-instruction itself.
  WaveState run_unlowered(const WaveState& before) const { return before.after(original_); }

  const InstructionList& code() const { return program_.blocks[BlockId(0)].instructions; }

  /// Temporaries lie above these.
  static constexpr unsigned ordinary_vgprs = 8;

private:
  Program program_;
  Program original_;
  Instruction& pseudo_;
};

/// Full, even, sparse and contiguous masks in turn, none of them empty.
WaveState random_wave(const Target& target, unsigned turn, std::mt19937_64& random) {
  const uint64_t masks[waves_per_case] = {~uint64_t{0}, random(), sparse_bits(random, 3),
                                          low_bits(random() % 32) << random() % 64};
  WaveState wave(target, vgpr_count, random);
  wave.write({reg::exec, target.lane_mask_bytes()}, masks[turn] | uint64_t{1} << random() % target.wave_size());
  return wave;
}

// ---- Reductions and scans ----

double float_from_bits(uint64_t bits, unsigned width) { return emulator::FloatFormat(width, {}).decode(bits); }
uint64_t bits_from_float(double value, unsigned width) { return emulator::FloatFormat(width, {}).encode(value); }

bool is_one_of(ReduceOp op, std::initializer_list<ReduceOp> ops) { return std::ranges::count(ops, op) != 0; }
bool is_float(ReduceOp op) { return is_one_of(op, {ReduceOp::FAdd, ReduceOp::FMul, ReduceOp::FMin, ReduceOp::FMax}); }

uint64_t identity(ReduceOp op, unsigned bits) {
  switch (op) {
  case ReduceOp::IMul: return 1;
  case ReduceOp::FMul: return bits_from_float(1, bits);
  case ReduceOp::FMin: return bits_from_float(INFINITY, bits);
  case ReduceOp::FMax: return bits_from_float(-INFINITY, bits);
  case ReduceOp::IMin: return low_bits(bits) / 2;
  case ReduceOp::IMax: return low_bits(bits) / 2 + 1;
  case ReduceOp::UMin:
  case ReduceOp::IAnd: return low_bits(bits);
  default: return 0;
  }
}

uint64_t apply(ReduceOp op, unsigned bits, uint64_t a, uint64_t b) {
  const double x = is_float(op) ? float_from_bits(a, bits) : 0;
  const double y = is_float(op) ? float_from_bits(b, bits) : 0;
  switch (op) {
  case ReduceOp::IAdd: return (a + b) & low_bits(bits);
  case ReduceOp::IMul: return a * b & low_bits(bits);
  case ReduceOp::FAdd: return bits_from_float(x + y, bits);
  case ReduceOp::FMul: return bits_from_float(x * y, bits);
  case ReduceOp::IMin: return sign_extend(a, bits) < sign_extend(b, bits) ? a : b;
  case ReduceOp::IMax: return sign_extend(a, bits) > sign_extend(b, bits) ? a : b;
  case ReduceOp::UMin: return std::min(a, b);
  case ReduceOp::UMax: return std::max(a, b);
  case ReduceOp::FMin: return x < y ? a : b;
  case ReduceOp::FMax: return x > y ? a : b;
  case ReduceOp::IAnd: return a & b;
  case ReduceOp::IOr: return a | b;
  case ReduceOp::IXor: return a ^ b;
  }
  return 0;
}

/// Values for which no grouping rounds, and which do not soon make the result all zeros or all ones.
uint64_t random_value(ReduceOp op, unsigned bits, unsigned lane, std::mt19937_64& random) {
  const double sign = random() % 2 ? 1 : -1;
  const auto rare_bits = [&] { return sparse_bits(random, 5); };
  switch (op) {
  case ReduceOp::IMul: return random() | 1;
  case ReduceOp::IAnd: return ~rare_bits();
  case ReduceOp::IOr: return rare_bits();
  case ReduceOp::FAdd: return bits_from_float(sign * static_cast<double>(1 + random() % 30), bits);
  case ReduceOp::FMul: return bits_from_float(sign * (lane % 5 == 0 ? 2 : lane % 17 == 1 ? 0.75 : 1), bits);
  case ReduceOp::FMin:
  case ReduceOp::FMax: return bits_from_float(sign * static_cast<double>(1 + random() % 2000), bits);
  default: return random();
  }
}

struct ReductionCase {
  Target target;
  Opcode opcode;
  ReductionFields fields;
  Definition result;
  Operand source;

  bool is_scan() const { return opcode != Opcode::p_reduce; }
  bool has_dpp() const { return target.level() >= Level::Gfx8; }
  bool is_rdna() const { return target.level() >= Level::Gfx10; }
  bool compares_integers() const {
    return is_one_of(fields.op, {ReduceOp::IMin, ReduceOp::IMax, ReduceOp::UMin, ReduceOp::UMax});
  }

  // The temporaries are at most those that Mesa's instruction has. Mesa makes no clustered scans.

  bool has_spare() const {
    if (!has_dpp() || fields.cluster_size == 32 || (fields.cluster_size == 64 && is_rdna())) return true;
    if (is_scan() && fields.cluster_size < target.wave_size()) return true;
    if (fields.op == ReduceOp::IMul) return fields.bits >= 32;
    return fields.bits == 64 &&
           (is_float(fields.op) || compares_integers() || (fields.op == ReduceOp::IAdd && is_rdna()));
  }
  bool has_scalar_temporary() const {
    if (!has_dpp() || is_rdna()) return is_scan();
    return opcode == Opcode::p_exclusive_scan &&
           (is_one_of(fields.op, {ReduceOp::IMin, ReduceOp::IMax, ReduceOp::FMin, ReduceOp::FMax}) ||
            (fields.op == ReduceOp::FMul && fields.bits != 32));
  }
  bool has_vcc() const {
    const bool adds_only_with_carry = target.level() < (fields.bits < 32 ? Level::Gfx8 : Level::Gfx9);
    if (fields.op == ReduceOp::IAdd) return fields.bits == 64 || adds_only_with_carry;
    return fields.bits == 64 && (compares_integers() || (fields.op == ReduceOp::IMul && adds_only_with_carry));
  }

  Lowered lower() const {
    const unsigned dwords = source.dwords();
    const RegClass linear = RegClass::linear_vgpr(dwords);
    std::vector<Definition> results = {result, {PhysReg::sgpr(2), lane_mask_class(target)}};
    if (has_scalar_temporary()) results.emplace_back(PhysReg::sgpr(4), RegClass::sgpr(dwords));
    results.emplace_back(reg::scc, rc::s1);
    if (has_vcc()) results.emplace_back(reg::vcc, lane_mask_class(target));
    const Operand spare = has_spare() ? Operand(PhysReg::vgpr(10), linear) : Operand::undefined(rc::lv1);
    return {target, opcode, results, {source, {PhysReg::vgpr(8), linear}, spare}, fields};
  }

  std::array<uint64_t, 64> expected(const WaveState& wave) const {
    std::array<uint64_t, 64> values{};
    for (unsigned first = 0; first < target.wave_size(); first += fields.cluster_size) {
      uint64_t total = identity(fields.op, fields.bits);
      for (unsigned lane = first; lane < first + fields.cluster_size; ++lane) {
        const uint64_t earlier = total;
        if (wave.is_active(lane)) total = apply(fields.op, fields.bits, total, wave.read(source.range(), lane));
        values[lane] = opcode == Opcode::p_exclusive_scan ? earlier : total;
      }
      if (!is_scan()) std::fill_n(&values[first], fields.cluster_size, total);
    }
    return values;
  }

  void check(std::mt19937_64& random) const {
    SCOPED_TRACE(fmt::format("{} wave{} operation {} bits {} cluster {} result byte {} source byte {}",
                             name_of(target.level()), target.wave_size(), static_cast<int>(fields.op), fields.bits,
                             fields.cluster_size, result.reg().address(), source.reg().address()));
    const Lowered lowered = lower();
    for (unsigned turn = 0; turn < waves_per_case && !testing::Test::HasFailure(); ++turn) {
      WaveState before = random_wave(target, turn, random);
      for (unsigned lane = 0; lane < target.wave_size(); ++lane)
        if (before.is_active(lane))
          before.write(source.range(), random_value(fields.op, fields.bits, lane, random), lane);
      const std::array<uint64_t, 64> values = expected(before);
      const WaveState after = lowered.run(before);
      const WaveState meant = lowered.run_unlowered(before);
      for (unsigned lane = 0; lane < target.wave_size(); ++lane) {
        if (!before.is_active(lane)) continue;
        ASSERT_EQ(after.read({result.reg(), source.bytes()}, lane), values[lane]) << "lane " << lane;
        ASSERT_EQ(meant.read({result.reg(), source.bytes()}, lane), values[lane]) << "unlowered, lane " << lane;
      }
    }
  }
};

/// Tries a result in VGPRs, which may be the source's, and where it is uniform, one in SGPRs.
void check_placements(const Target& target, Opcode opcode, ReductionFields fields, std::mt19937_64& random) {
  const unsigned bytes = fields.bits / 8;
  const RegClass value = RegClass::vgpr_bytes(bytes);
  const auto somewhere_in = [&](unsigned number) {
    return PhysReg::vgpr(number).plus_bytes(static_cast<int>(round_down(random() % 4, bytes)));
  };
  const Operand source(somewhere_in(2), value);
  ReductionCase{target, opcode, fields, {somewhere_in(random() % 2 ? 2 : 4), value}, source}.check(random);
  if (opcode == Opcode::p_reduce && fields.cluster_size == target.wave_size())
    ReductionCase{target, opcode, fields, {PhysReg::sgpr(0), RegClass::sgpr(value.dwords())}, source}.check(random);
}

void check_every_reduction(Opcode opcode) {
  std::mt19937_64 random(1);
  for (const Target& target : all_targets()) {
    for (unsigned number = 0; number <= static_cast<unsigned>(ReduceOp::IXor); ++number) {
      const auto op = static_cast<ReduceOp>(number);
      const unsigned narrowest = !is_float(op) ? 8 : target.has(Feature::Alu16Bit) ? 16 : 32;
      for (unsigned bits = narrowest; bits <= 64; bits *= 2)
        for (unsigned cluster = 1; cluster <= target.wave_size() && !testing::Test::HasFailure(); cluster *= 2)
          check_placements(target, opcode, {op, static_cast<uint8_t>(bits), static_cast<uint8_t>(cluster)}, random);
    }
  }
}

TEST(CrossLane, Reductions) { check_every_reduction(Opcode::p_reduce); }
TEST(CrossLane, InclusiveScans) { check_every_reduction(Opcode::p_inclusive_scan); }
TEST(CrossLane, ExclusiveScans) { check_every_reduction(Opcode::p_exclusive_scan); }

// ---- Permutes ----

void check_permute(Level level, Opcode opcode, Operand data, std::mt19937_64& random) {
  const Target target(chip_of(level), 64);
  const bool by_readlane = opcode == Opcode::p_bpermute_readlane;
  const Definition result(PhysReg::vgpr(0), rc::v1);
  const Operand index(PhysReg::vgpr(1), rc::v1);
  const Operand same_half(PhysReg::sgpr(4), rc::s2);
  std::vector<Operand> operands = {index, data};
  if (!by_readlane) operands.push_back(same_half);
  if (opcode == Opcode::p_bpermute_permlane) operands.insert(operands.begin(), {PhysReg::vgpr(8), rc::lv1});
  const Definition clobber = by_readlane ? Definition(reg::vcc, rc::s2) : Definition(reg::scc, rc::s1);
  const Lowered lowered(target, opcode, {result, {PhysReg::sgpr(2), rc::s2}, clobber}, operands);

  for (unsigned turn = 0; turn < waves_per_case; ++turn) {
    WaveState before = random_wave(target, turn, random);
    unsigned sources[64];
    uint64_t stays_in_half = 0;
    for (unsigned lane = 0; lane < 64; ++lane) {
      if (!before.is_active(lane)) continue;
      do
        sources[lane] = random() % 64;
      while (!before.is_active(sources[lane]));
      before.write(index.range(), by_readlane ? sources[lane] : 4 * sources[lane], lane);
      stays_in_half |= uint64_t{sources[lane] / 32 == lane / 32} << lane;
    }
    before.write(same_half.range(), stays_in_half);
    for (const WaveState& after : {lowered.run(before), lowered.run_unlowered(before)}) {
      for (unsigned lane = 0; lane < 64; ++lane) {
        if (!before.is_active(lane)) continue;
        ASSERT_EQ(after.read({result.reg(), data.bytes()}, lane), before.read(data.range(), sources[lane]))
            << name_of(level) << " lane " << lane;
      }
    }
  }
}

TEST(CrossLane, Permutes) {
  std::mt19937_64 random(1);
  const PhysReg data = PhysReg::vgpr(Lowered::ordinary_vgprs - 1);
  for (const Operand placed :
       {Operand(data, rc::v1), Operand(data.plus_bytes(2), rc::v2b), Operand(data.plus_bytes(1), rc::v1b)}) {
    for (const Level level : {Level::Gfx6, Level::Gfx7, Level::Gfx10})
      check_permute(level, Opcode::p_bpermute_readlane, placed, random);
    for (const Level level : {Level::Gfx10, Level::Gfx10_3})
      check_permute(level, Opcode::p_bpermute_shared_vgpr, placed, random);
    for (const Level level : {Level::Gfx11, Level::Gfx11_5})
      check_permute(level, Opcode::p_bpermute_permlane, placed, random);
  }
}

// ---- Dual-source exports ----

TEST(CrossLane, DualSourceExportsCarryOnePixelForEachPairOfLanes) {
  std::mt19937_64 random(1);
  const Operand undefined = Operand::undefined(rc::v1);
  const Operand colours[] = {{PhysReg::vgpr(0), rc::v1}, {PhysReg::vgpr(1), rc::v1}};
  for (const Target& target : all_targets()) {
    if (!target.has(Feature::DualSourceExportTargets)) continue;
    const RegClass mask = lane_mask_class(target);
    const Lowered lowered(target, Opcode::p_dual_src_export_gfx11,
                          {{PhysReg::vgpr(8), rc::v1},
                           {PhysReg::vgpr(9), rc::v1},
                           {PhysReg::sgpr(0), mask},
                           {PhysReg::sgpr(2), mask},
                           {reg::vcc, mask},
                           {reg::scc, rc::s1}},
                          {undefined, colours[0], undefined, undefined, undefined, colours[1], undefined, undefined});
    for (unsigned turn = 0; turn < waves_per_case; ++turn) {
      const WaveState before = random_wave(target, turn, random);
      const WaveState after = lowered.run(before);
      for (unsigned pixel = 0; pixel < target.wave_size(); ++pixel) {
        if (!before.is_active(pixel)) continue;
        const Instruction& carrier = *lowered.code().end()[pixel % 2 ? -2 : -3];
        ASSERT_EQ(carrier.exported().target, export_target::dual_source0 + pixel % 2);
        for (unsigned colour = 0; colour < 2; ++colour)
          ASSERT_EQ(after.read(carrier.operand(1).range(), pixel - pixel % 2 + colour),
                    before.read(colours[colour].range(), pixel));
      }
    }
  }
}

}  // namespace
}  // namespace aco::test
