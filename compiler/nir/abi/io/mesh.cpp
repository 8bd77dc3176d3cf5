// The ids of a mesh shader on gfx10.3, where the hardware launches it as if it were a vertex shader. All that it says
// is the workgroup's number in the dispatch, and only to the first invocation, as that one's vertex id.
#include "compiler/nir/abi/io/stage_io.h"
#include "compiler/nir/abi/op_set.h"
#include "compiler/support/arithmetic.h"

namespace aco::nir {
namespace {

class MeshIds final : public StageIo {
public:
  explicit MeshIds(IoBuilder& builder) : builder_(builder), info_(builder.program().info) {
    const OpSet ops(builder.shader());
    if (ops.has_any({Op::load_workgroup_id, Op::load_global_invocation_id})) {
      Instruction& counts = builder.argument(Role::num_workgroups);
      group_ = &coordinates(workgroup_number(), builder.component(counts, 0), builder.component(counts, 1));
    }
  }

  bool lower(Instruction& instruction) override {
    if (instruction.is(Op::load_workgroup_id))
      builder_.replace(instruction, *group_);
    else if (instruction.is(Op::load_local_invocation_id))
      builder_.replace(instruction, local_id(instruction));
    else if (instruction.is(Op::load_global_invocation_id))
      builder_.replace(instruction, global_id(builder_, *group_, local_id(instruction)));
    else
      return false;
    return true;
  }

  void finish() override {}

private:
  Instruction& workgroup_number() {
    Instruction* number = &builder_.argument(Role::vertex_id);
    if (info_.workgroup_size() == 0 || info_.workgroup_size() > builder_.target().wave_size()) {
      const uint32_t place = round_up(info_.lds_bytes, 4);
      info_.lds_bytes = place + 4;
      builder_.begin_if(builder_.compute(Op::ieq, {builder_.system_value(Op::load_local_invocation_index), 0}));
      builder_.store_lds(0, place, *number);
      builder_.end_if();
      builder_.await_lds();
      number = &builder_.load_lds(0, place);
    }
    return builder_.emit(Op::read_first_invocation, {*number}, 32, 1);
  }

  Instruction& local_id(const Instruction& load) {
    if (info_.workgroup_size() == 0) builder_.error("'{}' needs the workgroup's size", load.name());
    return coordinates(builder_.system_value(Op::load_local_invocation_index), std::max<int>(info_.workgroup[0], 1),
                       std::max<int>(info_.workgroup[1], 1));
  }

  Instruction& coordinates(Instruction& number, Term width, Term height) {
    const auto [row, x] = divide(number, width);
    const auto [z, y] = divide(*row, height);
    return builder_.gather(std::array{x, y, z});
  }

  /// The quotient and the remainder.
  std::pair<Instruction*, Instruction*> divide(Instruction& number, Term divisor) {
    Instruction& quotient = divisor.value ? quotient_of(number, *divisor.value) : quotient_of(number, divisor.constant);
    return {&quotient, &remainder(number, quotient, divisor)};
  }

  Instruction& remainder(Instruction& number, Instruction& quotient, Term divisor) {
    return builder_.compute(Op::isub, {number, builder_.compute(Op::imul, {quotient, divisor})});
  }

  /// It is exact for the 256 invocations that a workgroup can have.
  Instruction& quotient_of(Instruction& number, uint32_t divisor) {
    constexpr unsigned fraction_bits = 16;
    return builder_.compute(
        Op::ushr, {builder_.multiply(number, divide_rounding_up(1U << fraction_bits, divisor)), fraction_bits});
  }

  /// For the 2^22 workgroups that a dispatch can have, a float's estimate is off by at most one.
  Instruction& quotient_of(Instruction& number, Instruction& divisor) {
    Instruction& inverse = builder_.alu(Op::frcp, {builder_.alu(Op::u2f32, {divisor})});
    Instruction& estimate =
        builder_.alu(Op::f2u32, {builder_.alu(Op::fmul, {builder_.alu(Op::u2f32, {number}), inverse})});
    Instruction& rest = remainder(number, estimate, divisor);
    Instruction& up = builder_.alu(Op::b2i32, {builder_.compute(Op::ige, {rest, divisor})});
    Instruction& down = builder_.compute(Op::ishr, {rest, 31});
    return builder_.compute(Op::iadd, {builder_.compute(Op::iadd, {estimate, up}), down});
  }

  IoBuilder& builder_;
  ShaderInfo& info_;
  Instruction* group_ = nullptr;
};

}  // namespace

std::unique_ptr<StageIo> make_mesh_ids(IoBuilder& builder) { return std::make_unique<MeshIds>(builder); }

}  // namespace aco::nir
