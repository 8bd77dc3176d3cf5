#include "compiler/nir/abi/io/io_builder.h"

#include <algorithm>
#include <bit>

#include "compiler/nir/abi/argument_order.h"
#include "compiler/support/arithmetic.h"

namespace aco::nir {

IoBuilder::IoBuilder(Program& program, Shader& shader, PassContext& context)
    : Rewriter(shader),
      program_(program),
      module_(*module_of(program)),
      context_(context),
      line_(shader.line),
      unknown_(shader.create(Op::undefined, 0, 32, 1)),
      accesses_(context.scratch),
      has_else_(context.scratch) {
  set_line(line_);
}

void IoBuilder::finish() {
  commit();
  construct_ssa(shader(), accesses_, context_.scratch);
}

// ---- Values ----

Term IoBuilder::add(Term a, Term b) {
  if (!a.value && !b.value) return a.constant + b.constant;
  if (a.is(0) || b.is(0)) return a.is(0) ? b : a;
  Instruction& sum = compute(Op::iadd, {a, b});
  sum.marks.set(Mark::NoUnsignedWrap);
  return sum;
}

Term IoBuilder::multiply(Term a, uint32_t factor) {
  if (const std::optional<uint64_t> known = a.value ? constant_of(*a.value) : a.constant)
    return static_cast<uint32_t>(*known) * factor;
  if (factor <= 1) return factor == 0 ? Term(0) : a;
  return std::has_single_bit(factor) ? compute(Op::ishl, {a, std::countr_zero(factor)})
                                     : compute(Op::umul24, {a, factor});
}

Instruction& IoBuilder::gather(std::span<Instruction* const> components) {
  std::array<Source, 4> sources;
  for (size_t i = 0; i < components.size(); ++i)
    sources[i] = components[i] ? *components[i] : undefined();
  return components.size() == 1 ? *sources[0] : vector(std::span(sources).first(components.size()));
}

Instruction& IoBuilder::argument(Role role) {
  const RegClass reg_class = class_of(role);
  const std::optional<unsigned> position = module_.find_argument(role);
  if (!position) {
    error("this needs the argument '{}', which the shader does not have", name_of(role));
    return undefined(32, reg_class.dwords());
  }
  const Op op = reg_class.is_sgpr() ? Op::load_scalar_arg_amd : Op::load_vector_arg_amd;
  return system_value(op, reg_class.dwords()).set(Index::base, *position);
}

Instruction& IoBuilder::read(VariableId variable) {
  return *accesses_.emplace_back(&emit(Op::mov, {unknown_}, 32, 1), variable, false).move;
}

void IoBuilder::write(VariableId variable, Term term) {
  accesses_.emplace_back(&emit(Op::mov, {value(term)}, 32, 1), variable, true);
}

// ---- The dwords of an access ----

Dwords IoBuilder::take_apart(const IoAccess& store) {
  Dwords dwords = {};
  const Source data = store.instruction.sources[0];
  for (unsigned i = 0; i < store.dwords; ++i) {
    if (!(store.mask >> i & 1)) continue;
    const Op half = i % 2 ? Op::unpack_64_2x32_split_y : Op::unpack_64_2x32_split_x;
    dwords[i] = data->bits == 64 ? &alu(half, {data.component(i / 2)}) : &component(*data, i);
  }
  return dwords;
}

Instruction& IoBuilder::put_together(const IoAccess& load, const Dwords& dwords) {
  Channels components;
  for (size_t i = 0; i < load.value.components; ++i) {
    const Op half = load.semantics.high_16_bits ? Op::unpack_32_2x16_split_y : Op::unpack_32_2x16_split_x;
    components[i] = load.value.bits == 64   ? &alu(Op::pack_64_2x32_split, {*dwords[2 * i], *dwords[2 * i + 1]})
                    : load.value.bits == 16 ? &alu(half, {*dwords[i]})
                                            : dwords[i];
  }
  return gather(std::span(components).first(load.value.components));
}

// ---- Control flow ----

void IoBuilder::begin_if(Term condition, IfControl control) {
  emit(Op::begin_if, {value(condition)}).set(Index::control, control);
  has_else_.push_back(false);
}

void IoBuilder::begin_else() {
  emit(Op::begin_else);
  has_else_.back() = true;
}

void IoBuilder::end_if() {
  if (!has_else_.back()) emit(Op::begin_else);
  has_else_.pop_back();
  emit(Op::end_if);
}

void IoBuilder::begin_lanes(unsigned byte) {
  begin_if(
      emit(Op::is_subgroup_invocation_lt_amd, {argument(Role::merged_wave_info)}, 1, 1).set(Index::base, 8 * byte));
}

// ---- Memory, exports and messages ----

Instruction& IoBuilder::descriptor(Ring ring) {
  Instruction& table = alu(Op::pack_64_2x32, {argument(Role::ring_offsets)});
  return emit(Op::load_smem_amd, {table, constant(static_cast<unsigned>(ring))}, 32, 4).set(Index::align_mul, 16);
}

Instruction& IoBuilder::with_stride(Instruction& descriptor, uint32_t stride) {
  const Source whole(descriptor);
  Instruction& second = alu(Op::ior, {whole.component(1), constant(stride << 16)});
  const Source dwords[] = {whole.component(0), second, whole.component(2), whole.component(3)};
  return vector(dwords);
}

Instruction& IoBuilder::load_buffer(const BufferPlace& place, unsigned dwords, Modes modes, AccessFlags access) {
  return emit(Op::load_buffer_amd,
              {place.descriptor, value(place.offset), value(place.scalar_offset), value(place.index)}, 32, dwords)
      .set(Index::base, place.base)
      .set(Index::mem_modes, modes)
      .set(Index::access, access);
}

void IoBuilder::store_buffer(const BufferPlace& place, Instruction& data, Modes modes, AccessFlags access) {
  emit(Op::store_buffer_amd,
       {data, place.descriptor, value(place.offset), value(place.scalar_offset), value(place.index)})
      .set(Index::base, place.base)
      .set(Index::wrmask, (1U << data.components) - 1)
      .set(Index::mem_modes, modes)
      .set(Index::access, access);
}

Instruction& IoBuilder::load_lds(Term address, uint32_t base, unsigned dwords) {
  return emit(Op::load_shared, {value(address)}, 32, dwords).set(Index::base, base).set(Index::align_mul, 4);
}

void IoBuilder::store_lds(Term address, uint32_t base, Term data) {
  Instruction& stored = value(data);
  emit(Op::store_shared, {stored, value(address)})
      .set(Index::base, base)
      .set(Index::wrmask, (1U << stored.components) - 1)
      .set(Index::align_mul, stored.bits / 8U);
}

void IoBuilder::store_lds(Term address, uint32_t base, std::span<Instruction* const> dwords) {
  for_each_run(dwords, [&](unsigned first, Instruction& run) { store_lds(address, base + 4 * first, run); });
}

Dwords IoBuilder::dwords_from_lds(const IoAccess& load, Term address, uint32_t base) {
  Dwords dwords = {};
  if (load.offset) address = add(address, multiply(*load.offset, slot_bytes));
  for (unsigned first = 0; first < load.dwords; first += 4) {
    Instruction& run = load_lds(address, base + 4 * (load.first_dword + first), std::min(load.dwords - first, 4U));
    for (unsigned i = 0; i < run.components; ++i)
      dwords[first + i] = &component(run, i);
  }
  return dwords;
}

void IoBuilder::await_lds() {
  emit(Op::barrier)
      .set(Index::execution_scope, MemoryScope::Workgroup)
      .set(Index::memory_scope, MemoryScope::Workgroup)
      .set(Index::mem_semantics, Orderings{Ordering::Acquire, Ordering::Release})
      .set(Index::mem_modes, Modes(Mode::Shared));
}

void IoBuilder::release_stores() {
  emit(Op::barrier)
      .set(Index::execution_scope, MemoryScope::Subgroup)
      .set(Index::memory_scope, MemoryScope::Device)
      .set(Index::mem_semantics, Orderings(Ordering::Release))
      .set(Index::mem_modes, Modes{Mode::ShaderOut, Mode::Image, Mode::Ssbo, Mode::Global});
}

Instruction& IoBuilder::export_channels(unsigned target, const Channels& channels, unsigned flags) {
  unsigned enabled = 0;
  for (unsigned i = 0; i < channels.size(); ++i)
    enabled |= unsigned{channels[i] != nullptr} << i;
  return emit(Op::export_amd, {gather(channels)})
      .set(Index::base, target)
      .set(Index::wrmask, enabled)
      .set(Index::flags, flags);
}

void IoBuilder::send_message(unsigned message, Term m0) {
  emit(Op::sendmsg_amd, {value(m0)}).set(Index::base, message);
}

// ---- The header ----

unsigned header_number(const Shader& shader, std::string_view key, unsigned lowest, unsigned highest,
                       Diagnostics& diagnostics, std::optional<unsigned> usual) {
  const bool is_absent = shader.field(key).empty();
  if (is_absent && usual) return *usual;
  const uint64_t number = shader.number_field(key);
  if (!is_absent && number >= lowest && number <= highest) return static_cast<unsigned>(number);
  diagnostics.error({shader.line}, "the header must give '{}' as a number from {} to {}", key, lowest, highest);
  return lowest;
}

unsigned vertices_of_primitive(const Shader& shader, std::string_view key, Diagnostics& diagnostics) {
  constexpr std::pair<std::string_view, unsigned> primitives[] = {
      {"", 3},          {"POINTS", 1},         {"LINES", 2},           {"LINE_STRIP", 2},
      {"TRIANGLES", 3}, {"TRIANGLE_STRIP", 3}, {"LINES_ADJACENCY", 4}, {"TRIANGLES_ADJACENCY", 6},
  };
  const std::string_view given = shader.field(key);
  for (const auto& [name, vertices] : primitives)
    if (name == given && (vertices <= 3 || (shader.stage == SoftwareStage::Geometry && key == "input_primitive")))
      return vertices;
  diagnostics.error({shader.line}, "'{}' cannot be '{}'", key, given);
  return 3;
}

}  // namespace aco::nir
