#include "compiler/pipeline/statistics.h"

#include <algorithm>
#include <array>

#include "compiler/analysis/clause.h"
#include "compiler/analysis/cycles.h"
#include "compiler/analysis/liveness.h"
#include "compiler/analysis/resources.h"
#include "compiler/codec/size.h"
#include "compiler/ir/opcode_set.h"

namespace aco {
namespace {

constexpr StatisticsColumn columns[] = {
    {"Wave size", &Statistics::wave_size, "Lanes in a wave"},
    {"SGPRs", &Statistics::sgprs, "Scalar registers allocated, with vcc and the other extras"},
    {"VGPRs", &Statistics::vgprs, "Vector registers allocated"},
    {"Spilled SGPRs", &Statistics::spilled_sgprs, "Dwords stored from SGPRs to the lanes of VGPRs"},
    {"Spilled VGPRs", &Statistics::spilled_vgprs, "Dwords stored from VGPRs to scratch memory"},
    {"Code size", &Statistics::code_size, "Bytes of instructions"},
    {"LDS size", &Statistics::lds_size, "Bytes of LDS for each workgroup"},
    {"Scratch size", &Statistics::scratch_size, "Bytes of scratch memory for each wave"},
    {"Subgroups per SIMD", &Statistics::subgroups_per_simd,
     "Waves that fit a SIMD; from gfx10 on, a wave64 counts twice"},
    {"Hash", &Statistics::hash, "The complement of the CRC-32 of the code and its data"},
    {"Instructions", &Statistics::instructions, "Instructions, without padding"},
    {"Copies", &Statistics::copies, "Moves, swaps and instructions that only make a constant"},
    {"Branches", &Statistics::branches, "Branch instructions"},
    {"Latency", &Statistics::latency, "Estimated cycles for a wave that has its SIMD to itself"},
    {"Inverse Throughput", &Statistics::inverse_throughput,
     "Estimated cycles that a busy SIMD spends on 64 invocations"},
    {"VMEM Clause", &Statistics::vmem_clauses, "Groups of vector memory accesses that may share cache lines"},
    {"SMEM Clause", &Statistics::smem_clauses, "Groups of scalar memory accesses that may share cache lines"},
    {"Pre-Sched SGPRs", &Statistics::sgprs_before_scheduling, "The highest demand for SGPRs before scheduling"},
    {"Pre-Sched VGPRs", &Statistics::vgprs_before_scheduling, "The highest demand for VGPRs before scheduling"},
    {"VALU", &Statistics::valu, "Vector ALU instructions"},
    {"SALU", &Statistics::salu, "Scalar ALU instructions"},
    {"VMEM", &Statistics::vmem, "Vector memory instructions"},
    {"SMEM", &Statistics::smem, "Scalar memory instructions"},
    {"VOPD", &Statistics::vopd, "Pairs of instructions that issue together"},
};

/// CRC-32 without its last inversion, as RADV computes it.
uint32_t hash_of(std::span<const uint32_t> words) {
  static constexpr auto remainders = [] {
    constexpr uint32_t polynomial = 0xedb88320;
    std::array<uint32_t, 256> table{};
    for (uint32_t byte = 0; byte < table.size(); ++byte) {
      table[byte] = byte;
      for (int bit = 0; bit < 8; ++bit)
        table[byte] = table[byte] >> 1 ^ (table[byte] & 1 ? polynomial : 0);
    }
    return table;
  }();
  uint32_t hash = ~0U;
  for (const uint32_t word : words) {
    hash ^= word;
    for (int byte = 0; byte < 4; ++byte)
      hash = hash >> 8 ^ remainders[hash & 0xff];
  }
  return hash;
}

constexpr OpcodeSet moves = {Opcode::s_mov_b32, Opcode::s_mov_b64,  Opcode::s_movk_i32, Opcode::v_mov_b32,
                             Opcode::v_mov_b16, Opcode::v_swap_b32, Opcode::v_swap_b16, Opcode::v_dual_mov_b32};
/// These make constants that a move would need a literal for.
constexpr OpcodeSet constant_makers = {Opcode::s_brev_b32,       Opcode::s_brev_b64,  Opcode::s_bfm_b32,
                                       Opcode::s_bfm_b64,        Opcode::v_bfrev_b32, Opcode::v_not_b32,
                                       Opcode::s_pack_ll_b32_b16};

unsigned copies_in(const Instruction& instruction) {
  if (instruction.format() == Format::Vopd)
    return moves.contains(instruction.opcode()) + moves.contains(instruction.valu().opcode_y);
  if (instruction.is_valu() && instruction.valu().is_dpp()) return 0;
  return moves.contains(instruction.opcode()) || (constant_makers.contains(instruction.opcode()) &&
                                                  std::ranges::none_of(instruction.operands(), &Operand::is_value));
}

void count_instruction(Statistics& statistics, const Instruction& instruction) {
  const Format format = instruction.format();
  // RADV counts before it sets prefetch modes.
  statistics.instructions += !instruction.is(Opcode::s_inst_prefetch);
  statistics.copies += copies_in(instruction);
  statistics.branches += instruction.is_branch();
  statistics.valu += instruction.is_valu() || format == Format::Vintrp;
  statistics.salu += instruction.is_salu() && format != Format::Sopp && instruction.info().cost != CostClass::Wait;
  statistics.vmem += instruction.is_vmem() && format != Format::Flat && can_be_in_clause(instruction);
  statistics.smem += format == Format::Smem && can_be_in_clause(instruction);
  statistics.vopd += format == Format::Vopd;
  if (is_spill_store(instruction)) statistics.spilled_vgprs += instruction.operands().back().dwords();
}

/// In each unbroken run of VMEM or of SMEM, every group that gains from being together is one clause.
void count_clauses(Statistics& statistics, const Block& block, InstructionList& leaders) {
  // Real runs have a few groups. The bound keeps this linear for any input.
  constexpr size_t max_leaders = 64;
  leaders.clear();
  for (Instruction* instruction : block.instructions) {
    const bool is_access = can_be_in_clause(*instruction);
    if (!leaders.empty() &&
        (!is_access || leaders[0]->is_vmem() != instruction->is_vmem() || leaders.size() == max_leaders))
      leaders.clear();
    if (!is_access || std::ranges::any_of(leaders, [&](const Instruction* leader) {
          return benefits_from_clause(*leader, *instruction);
        }))
      continue;
    leaders.push_back(instruction);
    ++(instruction->is_vmem() ? statistics.vmem_clauses : statistics.smem_clauses);
  }
}

}  // namespace

std::span<const StatisticsColumn> statistics_columns() { return columns; }

void DemandObserver::before(const Pass& pass, const Program& program) {
  if (demand_ || program.has_registers() || Point::before(pass) < Point::after_spill()) return;
  Program copy = program.clone();  // The analysis marks the instructions.
  Arena arena;
  const Liveness liveness(copy, arena);
  RegisterDemand highest;
  for (const Block& block : copy.blocks)
    highest.raise_to(liveness.max_demand(block.id));
  demand_ = highest;
}

Statistics measure(const Program& program, RegisterDemand before_scheduling, Arena& scratch) {
  const Target& target = program.target;
  const Resources resources = resources_of(program);
  const unsigned waves = occupancy(target, resources);
  const CycleEstimate cycles = estimate_cycles(program, waves, scratch);
  constexpr unsigned lds_reporting_unit = 512;
  Statistics statistics{
      .wave_size = target.wave_size(),
      .sgprs = allocated_sgprs(target, resources),
      .vgprs = allocated_vgprs(target, resources.vgprs),
      .spilled_sgprs = program.info.spilled_sgprs,
      .code_size = program.binary.code_bytes,
      .lds_size = round_up(resources.lds_bytes, std::min<unsigned>(target.chip().lds_granule, lds_reporting_unit)),
      .scratch_size = allocated_scratch_bytes(target, resources.scratch_bytes),
      // Where there are two wave sizes, RADV counts in units of 32 lanes.
      .subgroups_per_simd = target.has(Feature::Wave32) ? waves * target.wave_size() / 32 : waves,
      .hash = hash_of(program.binary.words),
      .latency = cycles.latency,
      .inverse_throughput = cycles.inverse_throughput,
      .sgprs_before_scheduling = static_cast<uint64_t>(before_scheduling.sgprs),
      .vgprs_before_scheduling = static_cast<uint64_t>(before_scheduling.vgprs),
  };
  InstructionList leaders(scratch);
  for (const Block& block : program.blocks) {
    for (const Instruction* instruction : block.instructions)
      if (encoded_dwords(*instruction, target)) count_instruction(statistics, *instruction);
    count_clauses(statistics, block, leaders);
  }
  return statistics;
}

}  // namespace aco
