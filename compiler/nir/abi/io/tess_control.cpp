// A tessellation control shader. LDS holds the input vertices of all the workgroup's patches, and after them the
// outputs that the shader reads back. The evaluation shader finds the outputs in the off-chip ring, and the tessellator
// its factors in a ring of their own, which each patch's first invocation writes at the end.
#include <algorithm>

#include "compiler/nir/abi/io/held_outputs.h"
#include "compiler/nir/abi/io/patches.h"
#include "compiler/nir/abi/io/stage_io.h"

namespace aco::nir {
namespace {

constexpr unsigned max_patches = 64;

bool is_level(unsigned location) { return location == varying::outer_levels || location == varying::inner_levels; }

/// If every invocation writes the levels and none reads them, the first invocation's own values will do.
Locations levels_in_registers(const Shader& shader) {
  unsigned depth = 0;
  for (const Instruction* instruction : shader.body) {
    depth += instruction->is(Op::begin_if) || instruction->is(Op::begin_loop);
    depth -= instruction->is(Op::end_if) || instruction->is(Op::end_loop);
    if (!instruction->is(Op::store_output) && !instruction->is(Op::load_output)) continue;
    const IoAccess access(*instruction);
    const bool reaches_level =
        access.location <= varying::inner_levels && access.location + access.extent > varying::outer_levels;
    if (reaches_level && (depth != 0 || access.extent != 1 || instruction->is(Op::load_output))) return {};
  }
  Locations levels;
  levels.add(varying::outer_levels, 2);
  return levels;
}

class TessControlIo final : public StageIo {
public:
  TessControlIo(IoBuilder& builder, const VertexLink& link)
      : builder_(builder),
        shader_(builder.shader()),
        diagnostics_(builder.context().diagnostics),
        link_(link),
        off_chip_(off_chip_layout(shader_, diagnostics_)),
        domain_(domain_of(shader_, diagnostics_)),
        input_vertices_(shader_.field("tcs_vertices_out").empty() ? 1 : input_patch_size(shader_, diagnostics_)),
        holds_levels_(levels_in_registers(shader_).size() != 0),
        levels_(builder, levels_in_registers(shader_)) {
    // An array that is read anywhere is there whole, since a store may have any offset in it.
    in_lds_ = {off_chip_.vertices, locations_accessed(shader_, {Op::load_per_vertex_output}),
               locations_accessed(shader_, {Op::load_output})};
    if (!holds_levels_) in_lds_.per_patch.add(varying::outer_levels, 2);
    while (widen_lds_to_stores()) {
    }
    choose_patch_count();
  }

  bool lower(Instruction& instruction) override {
    switch (instruction.op) {
    case Op::load_per_vertex_input: builder_.replace(instruction, load_input(IoAccess(instruction))); return true;
    case Op::load_output:
    case Op::load_per_vertex_output: builder_.replace(instruction, load_output(IoAccess(instruction))); return true;
    case Op::store_output:
    case Op::store_per_vertex_output: store(instruction); return true;
    case Op::barrier:
      if (const auto modes = instruction.get<Modes>(Index::mem_modes); modes.has(Mode::ShaderOut))
        instruction.set(Index::mem_modes, modes.without(Mode::ShaderOut) | Mode::Shared);
      return false;
    default: return false;
    }
  }

  void finish() override {
    if (!holds_levels_) builder_.await_lds();
    Instruction& invocation = builder_.field(builder_.argument(Role::tcs_rel_ids), 8, 5);
    builder_.begin_if(builder_.compute(Op::ieq, {invocation, 0}));
    const unsigned outer_count = domain_ == Domain::Quads ? 4 : domain_ == Domain::Triangles ? 3 : 2;
    const unsigned inner_count = outer_count - 2;
    const Channels outer = levels(varying::outer_levels, outer_count);
    const Channels inner = levels(varying::inner_levels, inner_count);
    Dwords factors = {};
    std::ranges::copy_n(inner.begin(), inner_count,
                        std::ranges::copy_n(outer.begin(), outer_count, factors.begin()).out);
    // The tessellator takes a line's detail before the density of lines.
    if (domain_ == Domain::Isolines) std::swap(factors[0], factors[1]);
    store_factors(std::span(factors).first(outer_count + inner_count));
    store_levels_off_chip(varying::outer_levels, outer);
    store_levels_off_chip(varying::inner_levels, inner);
    builder_.end_if();
  }

private:
  // ---- The layout ----

  bool widen_lds_to_stores() {
    bool has_grown = false;
    for (const Instruction* instruction : shader_.body) {
      if (!instruction->is(Op::store_output) && !instruction->is(Op::store_per_vertex_output)) continue;
      const IoAccess store(*instruction);
      Locations& held = store.vertex ? in_lds_.per_vertex : in_lds_.per_patch;
      const unsigned present = held.count(store.first_location(), store.extent);
      if (present == 0 || present == store.extent) continue;
      held.add(store.first_location(), store.extent);
      has_grown = true;
    }
    return has_grown;
  }

  unsigned input_patch_bytes() const { return input_vertices_ * link_.lds_vertex_stride(); }

  void choose_patch_count() {
    const Target& target = builder_.target();
    // On gfx6, a workgroup of several waves can hang. Elsewhere, two workgroups should fit a CU's LDS.
    const unsigned most_invocations = target.level() == Level::Gfx6 ? target.wave_size() : 256;
    const unsigned most_patches =
        header_number(shader_, "patches_per_workgroup", 1, max_patches, diagnostics_, max_patches);
    constexpr unsigned lds_budget = 32 << 10;
    const unsigned off_chip_block = target.chip().name == "hawaii" ? 16 << 10 : 32 << 10;
    const unsigned invocations = std::max(input_vertices_, off_chip_.vertices);
    const unsigned lds_bytes = input_patch_bytes() + in_lds_.bytes();
    if (lds_bytes > target.chip().max_lds)
      builder_.error("a patch needs {} bytes of LDS, but there are {}", lds_bytes, target.chip().max_lds);
    if (off_chip_.bytes() > off_chip_block)
      builder_.error("a patch's outputs have {} bytes, but the ring's blocks have {}", off_chip_.bytes(),
                     off_chip_block);
    patches_ = std::max(std::min({most_patches, most_invocations / invocations, lds_budget / std::max(lds_bytes, 1U),
                                  off_chip_block / off_chip_.bytes()}),
                        1U);

    ShaderInfo& info = builder_.program().info;
    std::ranges::copy(std::array<uint16_t, 3>{static_cast<uint16_t>(patches_ * invocations), 1, 1}, info.workgroup);
    info.lds_bytes = std::max(info.lds_bytes, patches_ * lds_bytes);
    builder_.shader().set_field("patches_per_workgroup", std::to_string(patches_));
  }

  unsigned outputs_in_lds() const { return patches_ * input_patch_bytes(); }
  Term output_patch() { return builder_.multiply(patch_in_group(builder_), in_lds_.bytes()); }
  Term output_address(const IoAccess& access) {
    const Term patch = output_patch();
    return builder_.add(patch, in_lds_.vertex_offset(builder_, access));
  }

  // ---- The body's accesses ----

  Instruction& load_input(const IoAccess& load) {
    if (next_register_load_ < link_.register_loads.size() &&
        link_.register_loads[next_register_load_] == &load.instruction) {
      ++next_register_load_;
      return load_from_registers(load);
    }
    check_linked(builder_, load, link_.in_memory, "inputs_read");
    const Term patch = builder_.multiply(patch_in_group(builder_), input_patch_bytes());
    const Term address = builder_.add(patch, builder_.multiply(*load.vertex, link_.lds_vertex_stride()));
    const unsigned base = slot_bytes * link_.in_memory.slot_of(load.first_location());
    return builder_.put_together(load, builder_.dwords_from_lds(load, address, base));
  }

  Instruction& load_from_registers(const IoAccess& load) {
    Dwords dwords = {};
    for (unsigned i = 0; i < load.dwords; ++i) {
      const unsigned position = load.first_dword + i;
      dwords[i] =
          &builder_.emit(Op::load_per_vertex_input, {*load.vertex, builder_.constant(0)}, 32, 1)
               .set(Index::component, position % 4)
               .set(Index::dest_type, ScalarType{BaseType::Uint, 32})
               .set(Index::io_semantics, IoSemantics{.location = (load.first_location() + position / 4) & 0xff});
    }
    return builder_.put_together(load, dwords);
  }

  Instruction& load_output(const IoAccess& load) {
    return builder_.put_together(
        load, builder_.dwords_from_lds(load, output_address(load), outputs_in_lds() + in_lds_.base_of(load)));
  }

  /// Calls `store` with the byte offset from the access's first dword, and the value, of each part.
  template <typename Store>
  void for_each_part(const IoAccess& access, const Dwords& dwords, Store store) {
    if (access.value.bits != 16)
      return builder_.for_each_run(dwords, [&](unsigned first, Instruction& run) { store(4 * first, run); });
    for (unsigned i = 0; i < access.dwords; ++i)
      if (dwords[i]) store(4 * i + 2 * access.semantics.high_16_bits, *dwords[i]);
  }

  void store(Instruction& instruction) {
    const IoAccess access(instruction);
    const bool is_of_level = !access.vertex && is_level(access.first_location());
    if (is_of_level && holds_levels_) {
      levels_.lower(instruction);
      return;
    }
    const Dwords dwords = builder_.take_apart(access);
    if (in_lds_.locations_for(access).has(access.first_location())) {
      Term address = output_address(access);
      if (access.offset) address = builder_.add(address, builder_.multiply(*access.offset, slot_bytes));
      const unsigned base = outputs_in_lds() + in_lds_.base_of(access) + 4 * access.first_dword;
      for_each_part(access, dwords,
                    [&](unsigned offset, Instruction& part) { builder_.store_lds(address, base + offset, part); });
    }
    const Locations& linked = off_chip_.locations_for(access);
    if (is_of_level || linked.count(access.first_location(), access.extent) == 0) return;
    check_linked(builder_, access, linked, access.vertex ? "outputs_written" : "patch_outputs_written");
    const BufferPlace first = off_chip_place(builder_, off_chip_, access);
    for_each_part(access, dwords, [&](unsigned offset, Instruction& part) {
      builder_.store_buffer({first.descriptor, first.offset, first.scalar_offset, 0, first.base + offset}, part,
                            Mode::ShaderOut, Access::Coherent);
    });
  }

  // ---- The factors ----

  /// One that is never written is 0.
  Channels levels(unsigned location, unsigned count) {
    Channels channels = {};
    if (count == 0) return channels;
    const Channels held = levels_.read(location);
    Instruction* loaded =
        holds_levels_
            ? nullptr
            : &builder_.load_lds(output_patch(), outputs_in_lds() + in_lds_.patch_slot_offset(location), count);
    for (unsigned i = 0; i < count; ++i)
      channels[i] = loaded ? &builder_.component(*loaded, i) : held[i] ? held[i] : &builder_.constant(0);
    return channels;
  }

  void store_factors(std::span<Instruction* const> factors) {
    Instruction& ring = builder_.descriptor(Ring::TessFactors);
    Instruction& group = builder_.argument(Role::tcs_factor_offset);
    Instruction& patch = patch_in_group(builder_);
    const AccessFlags access{Access::Coherent, Access::CpGeCoherent};
    // Before gfx9, a word that says that the tessellator must read them comes first.
    const bool has_control_word = !builder_.target().has(Feature::MergedStages);
    if (has_control_word) {
      builder_.begin_if(builder_.compute(Op::ieq, {patch, 0}));
      builder_.store_buffer({ring, 0, group}, builder_.constant(0x80000000), Mode::ShaderOut, access);
      builder_.end_if();
    }
    const Term offset = builder_.multiply(patch, 4 * static_cast<unsigned>(factors.size()));
    builder_.for_each_run(factors, [&](unsigned first, Instruction& run) {
      builder_.store_buffer({ring, offset, group, 0, 4 * (first + has_control_word)}, run, Mode::ShaderOut, access);
    });
  }

  void store_levels_off_chip(unsigned location, const Channels& channels) {
    Locations both;
    both.add(varying::outer_levels, 2);
    if (!channels[0] || !listed_locations(shader_, "outputs_written", both, diagnostics_).has(location)) return;
    builder_.for_each_run(channels, [&](unsigned /*first*/, Instruction& run) {
      builder_.store_buffer(
          {builder_.descriptor(Ring::OffChip), builder_.multiply(patch_in_group(builder_), off_chip_.bytes()),
           builder_.argument(Role::tess_offchip_offset), 0, off_chip_.patch_slot_offset(location)},
          run, Mode::ShaderOut, Access::Coherent);
    });
  }

  IoBuilder& builder_;
  const Shader& shader_;
  Diagnostics& diagnostics_;
  const VertexLink link_;
  const PatchLayout off_chip_;
  const Domain domain_;
  const unsigned input_vertices_;
  const bool holds_levels_;
  HeldOutputs levels_;
  PatchLayout in_lds_;
  unsigned patches_ = 1;
  size_t next_register_load_ = 0;
};

}  // namespace

std::unique_ptr<StageIo> make_tess_control_io(IoBuilder& builder, const VertexLink& link) {
  return std::make_unique<TessControlIo>(builder, link);
}

}  // namespace aco::nir
