// Each access loads its descriptors just before it, which keeps them from taking SGPRs for long; CSE joins the loads
// again. Only a descriptor that something else reads, such as a phi, is loaded where the shader asks for it.
//
// The hardware takes one descriptor for a whole wave. An access to non-uniform ones is put in a loop, which serves the
// lanes that agree on their *keys*: the index into the array where that is known, and else the descriptor's dwords.
#include "compiler/nir/abi/descriptors.h"

#include <algorithm>

#include "compiler/nir/abi/io/io_builder.h"
#include "compiler/nir/abi/layout.h"
#include "compiler/nir/sources.h"

namespace aco::nir {
namespace {

bool is_non_uniform(const Instruction& instruction) {
  return instruction.get<AccessFlags>(Index::access).has(Access::NonUniform);
}

/// The `load_descriptor` of which the source is a whole copy, if any.
Instruction* load_behind(Source source) {
  Instruction* load = origin_of(source).value;
  if (!load->is(Op::load_descriptor) || load->components != source->components) return nullptr;
  for (unsigned i = 0; i < source->components; ++i) {
    const Source origin = origin_of(source.component(i));
    if (origin.value != load || origin.swizzle[0] != i) return nullptr;
  }
  return load;
}

bool has_dynamic_index(const Instruction& load) { return load.get(Index::range) != 0 && !constant_of(load.sources[0]); }

bool takes_derivatives(const Instruction& access) {
  return access.has(Property::NeedsQuads) || access.get(Index::implicit_lod) != 0;
}

class DescriptorLowering {
public:
  explicit DescriptorLowering(Transform& transform)
      : transform_(transform),
        builder_(transform.program, transform.shader, transform.context),
        loads_(transform.scratch(), transform.shader.id_count()),
        is_read_as_value_(transform.scratch(), transform.shader.id_count()) {}

  void run() {
    find_readers();
    for (Instruction* instruction : transform_.shader.body) {
      const Handles handles = handles_of(*instruction);
      builder_.move_to_line(instruction->line);
      builder_.visit(*instruction);
      if (instruction->is(Op::load_descriptor)) {
        lower_load(*instruction);
      } else if (instruction->is(Op::get_ssbo_size)) {
        transform_.apply("lower-interface/buffer-size", *instruction);
        builder_.replace(*instruction, builder_.component(*instruction->sources[0], 2));
      } else if (handles.count != 0) {
        lower_access(*instruction, handles);
      } else {
        builder_.append(*instruction);
      }
    }
    builder_.commit();
  }

private:
  /// A source that is a descriptor.
  struct Handle {
    size_t source = 0;
    const Instruction* load = nullptr;
    /// Where its keys start. It has none if it is uniform.
    std::optional<size_t> first_key;
    /// If its key is an index: the array's elements.
    Instruction* table = nullptr;
  };
  struct Handles {
    std::array<Handle, 2> items;
    size_t count = 0;
    std::span<Handle> all() { return std::span(items).first(count); }
  };
  using Keys = std::vector<Instruction*>;

  /// This goes before any source is replaced.
  void find_readers() {
    for (const Instruction* reader : transform_.shader.body) {
      for (size_t i = 0; i < reader->sources.size(); ++i) {
        const Source source = reader->sources[i];
        if (is_descriptor(*reader, i)) loads_[source->id] = load_behind(source);
        if (is_descriptor(*reader, i) || !source->is(Op::load_descriptor)) continue;
        is_read_as_value_[source->id] = true;
        has_loose_non_uniform_ |= is_non_uniform(*source) && has_dynamic_index(*source);
      }
    }
  }

  Handles handles_of(const Instruction& reader) const {
    Handles handles;
    for (size_t i = 0; i < reader.sources.size(); ++i)
      if (is_descriptor(reader, i)) handles.items[handles.count++] = {i, loads_[reader.sources[i]->id], std::nullopt};
    return handles;
  }

  // ---- Loads ----

  Instruction& load_scalars(Instruction& pointer, Term offset, unsigned dwords) {
    return builder_.emit(Op::load_smem_amd, {pointer, builder_.value(offset)}, 32, dwords)
        .set(Index::align_mul, dwords == 1 ? 4 : 16);
  }

  Instruction& address_of_set(const Instruction& load) {
    const uint32_t set = load.get(Index::desc_set);
    if (set < abi::direct_sets) return builder_.argument(abi::role_of_set(set));
    transform_.apply("lower-interface/indirect-set", load);
    return load_scalars(builder_.argument(Role::descriptors), 4 * set, 1);
  }

  /// The address of the set, or for an array that of its elements.
  Instruction& table_of(const Instruction& load) {
    if (load.get(Index::range) == 0) return address_of_set(load);
    transform_.apply("lower-interface/descriptor-array", load);
    return load_scalars(address_of_set(load), abi::binding_bytes * load.get(Index::binding), 1);
  }

  Term offset_of(const Instruction& load, Instruction& index) {
    const bool is_sampler = load.get<DescriptorType>(Index::desc_type) == DescriptorType::Sampler;
    const Term entry = load.get(Index::range) == 0 ? Term(load.get(Index::binding)) : Term(index);
    return builder_.add(builder_.multiply(entry, abi::binding_bytes), is_sampler ? abi::sampler_offset : 0);
  }

  Instruction& load_for_wave(const Instruction& load) {
    Instruction& table = table_of(load);
    return load_scalars(table, offset_of(load, *load.sources[0]), load.components);
  }

  Instruction& load_for_each_lane(const Instruction& load) {
    Instruction& table =
        builder_.compute(Op::pack_64_2x32_split, {table_of(load), abi::pointer_window(builder_.target())});
    return builder_
        .emit(Op::load_global_amd, {table, builder_.value(offset_of(load, *load.sources[0]))}, 32, load.components)
        .set(Index::access, AccessFlags{Access::ReadOnly, Access::Reorderable})
        .set(Index::align_mul, 16);
  }

  void lower_load(const Instruction& load) {
    transform_.apply("lower-interface/descriptor", load);
    if (load.get(Index::desc_set) >= abi::max_sets || load.get(Index::binding) >= abi::max_bindings)
      builder_.error("binding {} of set {} is beyond the ABI's {} sets of {} bindings", load.get(Index::binding),
                     load.get(Index::desc_set), abi::max_sets, abi::max_bindings);
    if (!is_read_as_value_[load.id]) return;
    builder_.replace(load,
                     is_non_uniform(load) && has_dynamic_index(load) ? load_for_each_lane(load) : load_for_wave(load));
  }

  // ---- Accesses ----

  /// Loads what is uniform, and returns the keys. A texture and its sampler share their key if they have one index.
  Keys prepare(Instruction& access, Handles& handles) {
    Keys keys;
    for (Handle& handle : handles.all()) {
      if (!handle.load) {
        if (!is_non_uniform(access) && !has_loose_non_uniform_) continue;
        handle.first_key = keys.size();
        for (unsigned i = 0; i < access.sources[handle.source]->components; ++i)
          keys.push_back(&builder_.component(*access.sources[handle.source], i));
      } else if (has_dynamic_index(*handle.load) && (is_non_uniform(access) || is_non_uniform(*handle.load))) {
        Instruction* index = handle.load->sources[0].value;
        handle.first_key = std::ranges::find(keys, index) - keys.begin();
        if (handle.first_key == keys.size()) keys.push_back(index);
        handle.table = &table_of(*handle.load);
      } else {
        access.sources[handle.source] = load_for_wave(*handle.load);
      }
    }
    return keys;
  }

  /// `chosen` has the uniform value of each key.
  Instruction& emit_access(Instruction& access, Handles& handles, std::span<Instruction* const> chosen) {
    for (const Handle& handle : handles.all()) {
      Source& source = access.sources[handle.source];
      if (handle.table) {
        source = load_scalars(*handle.table, offset_of(*handle.load, *chosen[*handle.first_key]), source->components);
      } else if (handle.first_key) {
        std::array<Source, max_components> dwords;
        for (unsigned i = 0; i < source->components; ++i)
          dwords[i] = *chosen[*handle.first_key + i];
        source = builder_.vector(std::span(dwords).first(source->components));
      }
    }
    if (is_non_uniform(access))
      access.set(Index::access, access.get<AccessFlags>(Index::access).without(Access::NonUniform));
    return builder_.append(access);
  }

  void lower_access(Instruction& access, Handles handles) {
    const Keys keys = prepare(access, handles);
    if (keys.empty()) {
      emit_access(access, handles, {});
    } else if (takes_derivatives(access)) {
      transform_.apply("lower-interface/non-uniform-quads", access);
      loop_with_all_lanes(access, handles, keys);
    } else {
      transform_.apply("lower-interface/non-uniform", access);
      loop_until_served(access, handles, keys);
    }
  }

  Instruction& agree(const Keys& keys, const Keys& chosen) {
    Instruction* all = nullptr;
    for (size_t i = 0; i < keys.size(); ++i) {
      Instruction& same = builder_.alu(Op::ieq, {*keys[i], *chosen[i]});
      all = all ? &builder_.alu(Op::iand, {*all, same}) : &same;
    }
    return *all;
  }

  /// The lanes that agree with the first make the access and leave.
  void loop_until_served(Instruction& access, Handles& handles, const Keys& keys) {
    builder_.emit(Op::begin_loop);
    Keys chosen;
    for (Instruction* key : keys)
      chosen.push_back(&builder_.emit(Op::read_first_invocation, {*key}, 32, 1));
    builder_.begin_if(agree(keys, chosen));
    emit_access(access, handles, chosen);
    builder_.emit(Op::jump_break);
    builder_.end_if();
    builder_.emit(Op::end_loop);
  }

  /// A sample needs the coordinates of its whole quad, so no lane may leave. All sample each texture, and keep the
  /// result from their own.
  void loop_with_all_lanes(const Instruction& sample, Handles& handles, const Keys& keys) {
    const unsigned lanes = builder_.target().wave_size();
    Instruction& everyone = builder_.emit(Op::ballot, {builder_.constant(1, 1)}, lanes, 1);
    Instruction& nothing = builder_.undefined(sample.bits);
    builder_.emit(Op::begin_loop);
    Instruction& waiting = builder_.emit(Op::phi, {everyone, everyone}, lanes, 1);
    std::vector<Source> results;
    results.reserve(sample.components);
    for (unsigned i = 0; i < sample.components; ++i)
      results.emplace_back(builder_.emit(Op::phi, {nothing, nothing}, sample.bits, 1));

    Instruction& first = builder_.alu(Op::find_lsb, {waiting});
    Keys chosen;
    for (Instruction* key : keys)
      chosen.push_back(&builder_.emit(Op::read_invocation, {*key, first}, 32, 1));
    const Source texel = emit_access(builder_.shader().copy(sample), handles, chosen);
    Instruction& is_served = agree(keys, chosen);
    for (unsigned i = 0; i < results.size(); ++i) {
      Instruction& phi = *results[i];
      results[i] = phi.sources[1] = builder_.alu(Op::bcsel, {is_served, texel.component(i), phi});
    }
    Instruction& served = builder_.emit(Op::ballot, {is_served}, lanes, 1);
    waiting.sources[1] = builder_.alu(Op::iand, {waiting, builder_.alu(Op::inot, {served})});
    builder_.begin_if(builder_.compute(Op::ieq, {waiting.sources[1], 0}));
    builder_.emit(Op::jump_break);
    builder_.end_if();
    builder_.emit(Op::end_loop);
    builder_.replace(sample, builder_.vector(results));
  }

  Transform& transform_;
  IoBuilder builder_;
  /// For each value that an access takes as a descriptor, the load that it is a copy of.
  IdTable<ValueId, Instruction*> loads_;
  IdTable<ValueId, bool> is_read_as_value_;
  /// A non-uniform descriptor goes where it is not followed, so any of unknown origin may be that one.
  bool has_loose_non_uniform_ = false;
};

}  // namespace

void lower_descriptors(Transform& transform) { DescriptorLowering(transform).run(); }

}  // namespace aco::nir
