// The extended instruction sets: what GLSL.std.450 has beyond ALU operations, and AMD's.
#include <spirv/unified1/AMD_gcn_shader.h>
#include <spirv/unified1/AMD_shader_ballot.h>
#include <spirv/unified1/GLSL.std.450.h>

#include "compiler/spirv/families.h"
#include "compiler/spirv/glsl450.h"
#include "compiler/spirv/interface.h"

namespace aco::spirv {
namespace {

using nir::Source;

constexpr size_t first_argument = 5;

[[noreturn]] void refuse_unknown(const Frame& frame, const Instruction& instruction) {
  refuse("instruction {} of the set {} is not supported", instruction[4], frame.module.set_of(instruction));
}

Node& argument(Frame& frame, const Instruction& instruction, size_t index) {
  return frame.node(instruction[first_argument + index]);
}

void translate_two_results(Frame& frame, const Instruction& instruction, bool has_pointer) {
  const uint32_t number = instruction[4];
  Node& value = argument(frame, instruction, 0);
  Node* first = expand_glsl450(frame, number, std::array{&value});
  Node& second = *expand_glsl450_second_result(frame, number, value);
  if (!has_pointer)
    return frame.define(
        instruction,
        frame.translation.make_parts({first, &frame.resize(second, frame.type_of(instruction).child(1).bits(), true)}));
  const Pointer pointer = pointer_from(frame, instruction[first_argument + 1]);
  store(frame, pointer, std::array{&frame.resize(second, pointer.type->bits(), true)});
  frame.define(instruction, *first);
}

void translate_interpolation(Frame& frame, const Instruction& instruction, Op barycentrics) {
  Node* where = barycentrics == Op::load_barycentric_centroid ? nullptr : &argument(frame, instruction, 1);
  if (where && where->bits != 32)
    where = barycentrics == Op::load_barycentric_at_offset ? &frame.compute(Op::f2f32, {*where})
                                                           : &frame.resize(*where, 32);
  frame.define(instruction, interpolate(frame, pointer_from(frame, instruction[first_argument]), barycentrics, where));
}

void translate_glsl(Frame& frame, const Instruction& instruction) {
  const uint32_t number = instruction[4];
  switch (number) {
  case GLSLstd450Modf:
  case GLSLstd450Frexp: return translate_two_results(frame, instruction, true);
  case GLSLstd450ModfStruct:
  case GLSLstd450FrexpStruct: return translate_two_results(frame, instruction, false);
  case GLSLstd450InterpolateAtCentroid:
    return translate_interpolation(frame, instruction, Op::load_barycentric_centroid);
  case GLSLstd450InterpolateAtSample:
    return translate_interpolation(frame, instruction, Op::load_barycentric_at_sample);
  case GLSLstd450InterpolateAtOffset:
    return translate_interpolation(frame, instruction, Op::load_barycentric_at_offset);
  case GLSLstd450Determinant:
    return frame.define(instruction, determinant(frame, frame.parts(instruction[first_argument])));
  case GLSLstd450MatrixInverse: {
    const std::vector<Node*> columns = inverse(frame, frame.parts(instruction[first_argument]));
    const std::span<Node*> parts = frame.translation.make_parts(columns.size());
    std::ranges::copy(columns, parts.begin());
    return frame.define(instruction, parts);
  }
  default: break;
  }
  std::vector<Node*> arguments;
  for (const uint32_t id : instruction.from(first_argument))
    arguments.push_back(&frame.node(id));
  Node* result = expand_glsl450(frame, number, arguments);
  if (!result) refuse_unknown(frame, instruction);
  frame.define(instruction, frame.resize(*result, frame.type_of(instruction).bits(), true));
}

/// The set has the minimum, the maximum and the median, each of floats, unsigned and signed integers.
Node& compute_trinary(Frame& frame, const Instruction& instruction) {
  const uint32_t index = instruction[4] - 1;
  if (index >= 9) refuse_unknown(frame, instruction);
  const Op min = std::array{Op::fmin, Op::umin, Op::imin}[index % 3];
  const Op max = std::array{Op::fmax, Op::umax, Op::imax}[index % 3];
  Node& a = argument(frame, instruction, 0);
  Node& b = argument(frame, instruction, 1);
  Node& c = argument(frame, instruction, 2);
  if (index >= 6)
    return frame.compute(max, {frame.compute(min, {frame.compute(max, {a, b}), c}), frame.compute(min, {a, b})});
  const Op op = index < 3 ? min : max;
  return frame.compute(op, {frame.compute(op, {a, b}), c});
}

Node& compute_gcn(Frame& frame, const Instruction& instruction) {
  if (instruction[4] == AMD_gcn_shaderTimeAMD)
    return frame.bitcast(frame.emit(Op::shader_clock, {}, 32, 2).set(Index::memory_scope, nir::MemoryScope::Subgroup),
                         64);
  // Its components are t, s, twice the major axis, and the face.
  Node& cube = frame.alu(Op::cube_amd, {argument(frame, instruction, 0)});
  if (instruction[4] == AMD_gcn_shaderCubeFaceIndexAMD) return frame.component(cube, 3);
  Node& scale = frame.compute(Op::frcp, {frame.compute(Op::fabs, {Source(cube).component(2)})});
  return frame.compute(Op::ffma,
                       {frame.vector(std::array{Source(cube).component(1), Source(cube).component(0)}), scale, 0.5});
}

Node& compute_ballot(Frame& frame, const Instruction& instruction) {
  Node& value = argument(frame, instruction, 0);
  const auto swizzle = [&](Op op, unsigned field_bits) -> Node& {
    Node& fields = argument(frame, instruction, 1);
    uint32_t mask = 0;
    for (unsigned i = 0; i < fields.components; ++i) {
      const std::optional<uint64_t> field = nir::constant_of(Source(fields).component(i));
      if (!field || *field >> field_bits != 0)
        refuse("a swizzle's pattern must be constants below {}", 1 << field_bits);
      mask |= static_cast<uint32_t>(*field) << i * field_bits;
    }
    return frame.emit(op, {value}, value.bits, value.components).set(Index::swizzle_mask, mask);
  };
  switch (instruction[4]) {
  case AMD_shader_ballotSwizzleInvocationsAMD: return swizzle(Op::quad_swizzle_amd, 2);
  case AMD_shader_ballotSwizzleInvocationsMaskedAMD: return swizzle(Op::masked_swizzle_amd, 5);
  case AMD_shader_ballotWriteInvocationAMD:
    return frame.emit(Op::write_invocation_amd,
                      {value, argument(frame, instruction, 1), argument(frame, instruction, 2)}, value.bits,
                      value.components);
  case AMD_shader_ballotMbcntAMD:
    return frame.emit(Op::mbcnt_amd,
                      {frame.resize(value, frame.translation.program.target.wave_size()), frame.constant(0)}, 32, 1);
  default: refuse_unknown(frame, instruction);
  }
}

}  // namespace

bool translate_extended(Frame& frame, const Instruction& instruction) {
  if (!instruction.is(spv::Op::OpExtInst)) return false;
  const std::string_view set = frame.module.set_of(instruction);
  if (set == "GLSL.std.450")
    translate_glsl(frame, instruction);
  else if (set == "SPV_AMD_shader_trinary_minmax")
    frame.define(instruction, compute_trinary(frame, instruction));
  else if (set == "SPV_AMD_gcn_shader")
    frame.define(instruction, compute_gcn(frame, instruction));
  else if (set == "SPV_AMD_shader_ballot")
    frame.define(instruction, compute_ballot(frame, instruction));
  else
    refuse_unknown(frame, instruction);
  return true;
}

}  // namespace aco::spirv
