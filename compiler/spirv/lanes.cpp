// What involves other lanes or the state of the wave: subgroup operations, derivatives, helper lanes and clocks.
#include <algorithm>
#include <bit>

#include "compiler/spirv/families.h"

namespace aco::spirv {
namespace {

using enum spv::Op;

struct Row {
  spv::Op opcode;
  Op op;
  /// The position of the first operand after any scope.
  uint8_t first = 4;
};

/// One operation, with the same operands.
constexpr Row direct[] = {
    {OpGroupNonUniformElect, Op::elect},
    {OpGroupNonUniformAll, Op::vote_all},
    {OpGroupNonUniformAny, Op::vote_any},
    {OpGroupAll, Op::vote_all},
    {OpGroupAny, Op::vote_any},
    {OpSubgroupAllKHR, Op::vote_all, 3},
    {OpSubgroupAnyKHR, Op::vote_any, 3},
    {OpGroupNonUniformBallot, Op::ballot},
    {OpSubgroupBallotKHR, Op::ballot, 3},
    {OpGroupNonUniformInverseBallot, Op::inverse_ballot},
    {OpGroupNonUniformBallotBitExtract, Op::ballot_bitfield_extract},
    {OpGroupNonUniformBallotFindLSB, Op::ballot_find_lsb},
    {OpGroupNonUniformBallotFindMSB, Op::ballot_find_msb},
    {OpIsHelperInvocationEXT, Op::is_helper_invocation},
    {OpDemoteToHelperInvocation, Op::demote},
    {OpBeginInvocationInterlockEXT, Op::begin_invocation_interlock},
    {OpEndInvocationInterlockEXT, Op::end_invocation_interlock},
};

/// One operation for each component of the first operand. A second operand says which lane.
constexpr Row moves[] = {
    {OpGroupNonUniformBroadcast, Op::read_invocation},
    {OpGroupBroadcast, Op::read_invocation},
    {OpSubgroupReadInvocationKHR, Op::read_invocation, 3},
    {OpGroupNonUniformBroadcastFirst, Op::read_first_invocation},
    {OpSubgroupFirstInvocationKHR, Op::read_first_invocation, 3},
    {OpGroupNonUniformShuffle, Op::shuffle},
    {OpGroupNonUniformShuffleXor, Op::shuffle_xor},
    {OpGroupNonUniformShuffleUp, Op::shuffle_up},
    {OpGroupNonUniformShuffleDown, Op::shuffle_down},
    {OpGroupNonUniformRotateKHR, Op::rotate},
    {OpGroupNonUniformQuadBroadcast, Op::quad_broadcast},
    {OpDPdx, Op::ddx, 3},
    {OpDPdy, Op::ddy, 3},
    {OpDPdxFine, Op::ddx_fine, 3},
    {OpDPdyFine, Op::ddy_fine, 3},
    {OpDPdxCoarse, Op::ddx_coarse, 3},
    {OpDPdyCoarse, Op::ddy_coarse, 3},
};

/// With the operation that combines two lanes.
constexpr Row reductions[] = {
    {OpGroupNonUniformIAdd, Op::iadd},
    {OpGroupNonUniformFAdd, Op::fadd},
    {OpGroupNonUniformIMul, Op::imul},
    {OpGroupNonUniformFMul, Op::fmul},
    {OpGroupNonUniformSMin, Op::imin},
    {OpGroupNonUniformUMin, Op::umin},
    {OpGroupNonUniformFMin, Op::fmin},
    {OpGroupNonUniformSMax, Op::imax},
    {OpGroupNonUniformUMax, Op::umax},
    {OpGroupNonUniformFMax, Op::fmax},
    {OpGroupNonUniformBitwiseAnd, Op::iand},
    {OpGroupNonUniformBitwiseOr, Op::ior},
    {OpGroupNonUniformBitwiseXor, Op::ixor},
    {OpGroupNonUniformLogicalAnd, Op::iand},
    {OpGroupNonUniformLogicalOr, Op::ior},
    {OpGroupNonUniformLogicalXor, Op::ixor},
    {OpGroupIAdd, Op::iadd},
    {OpGroupFAdd, Op::fadd},
    {OpGroupFMin, Op::fmin},
    {OpGroupUMin, Op::umin},
    {OpGroupSMin, Op::imin},
    {OpGroupFMax, Op::fmax},
    {OpGroupUMax, Op::umax},
    {OpGroupSMax, Op::imax},
    {OpGroupIAddNonUniformAMD, Op::iadd},
    {OpGroupFAddNonUniformAMD, Op::fadd},
    {OpGroupFMinNonUniformAMD, Op::fmin},
    {OpGroupUMinNonUniformAMD, Op::umin},
    {OpGroupSMinNonUniformAMD, Op::imin},
    {OpGroupFMaxNonUniformAMD, Op::fmax},
    {OpGroupUMaxNonUniformAMD, Op::umax},
    {OpGroupSMaxNonUniformAMD, Op::imax},
};

void require_subgroup_scope(const Frame& frame, const Instruction& instruction, const Row& row) {
  if (row.first == 4 && instruction.size() > 3 && scope_of(frame, instruction[3]) != nir::MemoryScope::Subgroup)
    refuse("{} is supported only within a subgroup", instruction.name());
}

/// `emit` makes the result for one component.
template <typename Emit>
Node& for_each_component(Frame& frame, Node& vector, Emit emit) {
  std::vector<Node*> results(vector.components);
  for (unsigned i = 0; i < vector.components; ++i)
    results[i] = &emit(frame.component(vector, i));
  return frame.gather(results);
}

Node& move(Frame& frame, Op op, Node& vector) {
  return for_each_component(frame, vector,
                            [&](Node& value) -> Node& { return frame.emit(op, {value}, value.bits, 1); });
}

void translate_direct(Frame& frame, const Instruction& instruction, const Row& row) {
  const nir::OpInfo& info = nir::info_of(row.op);
  std::vector<nir::Source> sources;
  for (unsigned i = 0; i < info.source_count; ++i) {
    Node& operand = frame.node(instruction[row.first + i]);
    sources.emplace_back(operand.bits == 1 ? operand : frame.resize(operand, 32));
  }
  if (!info.has_result) {
    frame.emit(row.op);
    return;
  }
  const Type& type = frame.type_of(instruction);
  frame.define(instruction,
               frame.resize(frame.emit(row.op, sources, type.bits() == 1 ? 1 : 32, type.components), type.bits()));
}

/// 0 stands for the whole wave.
uint32_t cluster_size_at(const Frame& frame, const Instruction& instruction, size_t position) {
  if (position >= instruction.size()) return 0;
  const uint64_t size = frame.translation.constant(instruction[position]);
  if (!std::has_single_bit(size)) refuse("a cluster's size must be a power of two, not {}", size);
  return size >= frame.translation.program.target.wave_size() ? 0 : static_cast<uint32_t>(size);
}

void translate_move(Frame& frame, const Instruction& instruction, const Row& row) {
  Node& vector = frame.node(instruction[row.first]);
  if (nir::info_of(row.op).source_count == 1) return frame.define(instruction, move(frame, row.op, vector));
  Node& lane = frame.resize(frame.node(instruction[row.first + 1]), 32);
  frame.define(instruction, for_each_component(frame, vector, [&](Node& value) -> Node& {
                 Node& moved = frame.emit(row.op, {value, lane}, value.bits, 1);
                 return row.op == Op::rotate ? moved.set(Index::cluster_size, cluster_size_at(frame, instruction, 6))
                                             : moved;
               }));
}

/// By the group operation, which is the operand after the scope.
Op choose(const Instruction& instruction, Op reduce, Op inclusive, Op exclusive) {
  switch (instruction.as<spv::GroupOperation>(4)) {
  case spv::GroupOperation::Reduce:
  case spv::GroupOperation::ClusteredReduce: return reduce;
  case spv::GroupOperation::InclusiveScan: return inclusive;
  case spv::GroupOperation::ExclusiveScan: return exclusive;
  default: refuse("partitioned subgroup operations are not supported");
  }
}

void translate_reduction(Frame& frame, const Instruction& instruction, const Row& row) {
  const Op op = choose(instruction, Op::reduce, Op::inclusive_scan, Op::exclusive_scan);
  frame.define(instruction, for_each_component(frame, frame.node(instruction[5]), [&](Node& value) -> Node& {
                 Node& result = frame.emit(op, {value}, value.bits, 1).set(Index::reduction_op, row.op);
                 return op == Op::reduce ? result.set(Index::cluster_size, cluster_size_at(frame, instruction, 6))
                                         : result;
               }));
}

Node& all_equal(Frame& frame, uint32_t id) {
  const Op op = frame.get(id).type->scalar.base == nir::BaseType::Float ? Op::vote_feq : Op::vote_ieq;
  Node& vector = frame.node(id);
  Node* result = nullptr;
  for (unsigned i = 0; i < vector.components; ++i) {
    Node& vote = frame.emit(op, {frame.component(vector, i)}, 1, 1);
    result = result ? &frame.compute(Op::iand, {*result, vote}) : &vote;
  }
  return *result;
}

Node& width(Frame& frame, Node& vector, Op across, Op down) {
  return frame.compute(Op::fadd, {frame.compute(Op::fabs, {move(frame, across, vector)}),
                                  frame.compute(Op::fabs, {move(frame, down, vector)})});
}

/// Null for other instructions.
Node* compute_special(Frame& frame, const Instruction& instruction) {
  switch (instruction.opcode()) {
  case OpGroupNonUniformAllEqual: return &all_equal(frame, instruction[4]);
  case OpSubgroupAllEqualKHR: return &all_equal(frame, instruction[3]);
  case OpGroupNonUniformBallotBitCount: {
    const Op op = choose(instruction, Op::ballot_bit_count_reduce, Op::ballot_bit_count_inclusive,
                         Op::ballot_bit_count_exclusive);
    return &frame.resize(frame.emit(op, {frame.node(instruction[5])}, 32, 1), frame.type_of(instruction).bits());
  }
  case OpGroupNonUniformQuadSwap: {
    constexpr Op swaps[] = {Op::quad_swap_horizontal, Op::quad_swap_vertical, Op::quad_swap_diagonal};
    const uint64_t direction = frame.translation.constant(instruction[5]);
    if (direction >= std::size(swaps)) refuse("a quad has no direction {}", direction);
    return &move(frame, swaps[direction], frame.node(instruction[4]));
  }
  case OpFwidth: return &width(frame, frame.node(instruction[3]), Op::ddx, Op::ddy);
  case OpFwidthFine: return &width(frame, frame.node(instruction[3]), Op::ddx_fine, Op::ddy_fine);
  case OpFwidthCoarse: return &width(frame, frame.node(instruction[3]), Op::ddx_coarse, Op::ddy_coarse);
  case OpReadClockKHR:
    return &frame.bitcast(
        frame.emit(Op::shader_clock, {}, 32, 2).set(Index::memory_scope, scope_of(frame, instruction[3])),
        frame.type_of(instruction).bits());
  default: return nullptr;
  }
}

}  // namespace

bool translate_lanes(Frame& frame, const Instruction& instruction) {
  const auto look_in = [&](std::span<const Row> rows, void (*translate)(Frame&, const Instruction&, const Row&)) {
    const auto row = std::ranges::find(rows, instruction.opcode(), &Row::opcode);
    if (row == rows.end()) return false;
    require_subgroup_scope(frame, instruction, *row);
    translate(frame, instruction, *row);
    return true;
  };
  if (look_in(direct, translate_direct) || look_in(moves, translate_move) || look_in(reductions, translate_reduction))
    return true;
  Node* result = compute_special(frame, instruction);
  if (result) frame.define(instruction, *result);
  return result != nullptr;
}

}  // namespace aco::spirv
