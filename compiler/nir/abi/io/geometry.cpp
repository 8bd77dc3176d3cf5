// A geometry shader. Its inputs are in LDS, or before gfx9 in a ring. In the legacy stage, each vertex that it emits
// goes to a ring for the copy shader. As NGG it keeps them in LDS, and when all invocations are done, each lane of the
// workgroup takes one: the vertices of complete primitives move down over the others, and are exported.
#include <algorithm>
#include <bit>

#include "compiler/nir/abi/io/stage_io.h"
#include "compiler/nir/abi/io/vertex_exports.h"

namespace aco::nir {
namespace {

constexpr unsigned stream_count = 4;
constexpr unsigned largest_group = 256;

/// What both kinds share: the inputs, the size of a group, and counting vertices.
class GeometryIo : public StageIo {
public:
  bool lower(Instruction& instruction) override {
    const unsigned stream = instruction.get(Index::stream_id);
    if (instruction.is(Op::load_per_vertex_input)) {
      builder_.replace(instruction, load_input(IoAccess(instruction)));
    } else if (instruction.is(Op::emit_vertex)) {
      // Vertices beyond the declared number would overwrite those of another lane.
      Instruction& count = builder_.read(counts_[stream]);
      builder_.begin_if(builder_.compute(Op::ult, {count, vertices_out_}), IfControl::DivergentAlwaysTaken);
      emit_vertex(stream, count);
      builder_.write(counts_[stream], builder_.add(count, 1));
      builder_.end_if();
    } else if (instruction.is(Op::end_primitive)) {
      end_primitive(stream);
    } else {
      return outputs_.lower(instruction);
    }
    return true;
  }

protected:
  GeometryIo(IoBuilder& builder, const VertexLink& link)
      : builder_(builder),
        shader_(builder.shader()),
        diagnostics_(builder.context().diagnostics),
        link_(link),
        outputs_(builder),
        vertices_in_(vertices_of_primitive(shader_, "input_primitive", diagnostics_)),
        vertices_out_(header_number(shader_, "vertices_out", 1, largest_group, diagnostics_)),
        instances_(header_number(shader_, "invocations", 1, 32, diagnostics_, 1)) {
    for (VariableId& count : counts_) {
      count = builder.add_variable();
      builder.write(count, 0);
    }
  }

  virtual void emit_vertex(unsigned stream, Instruction& count) = 0;
  virtual void end_primitive(unsigned stream) = 0;

  /// Picks how many invocations a workgroup has, each of which takes `own_bytes` of LDS after all the inputs, and
  /// states the sizes. It returns the bytes of the inputs and the number of invocations.
  std::pair<unsigned, unsigned> size_group(unsigned most_invocations, unsigned own_bytes, unsigned shared_bytes) {
    constexpr unsigned lds_budget = 32 << 10;
    // Where one primitive's instances are too many, each is a workgroup of its own.
    const unsigned step = instances_ <= most_invocations ? instances_ : 1;
    const unsigned input_bytes = vertices_in_ * link_.lds_vertex_stride();
    const unsigned primitive_bytes = std::max(input_bytes + step * own_bytes, 1U);
    const unsigned most_primitives =
        header_number(shader_, "primitives_per_workgroup", 1, largest_group, diagnostics_, largest_group);
    const unsigned primitives =
        std::max(std::min({most_primitives, most_invocations / step, largest_group / vertices_in_,
                           (lds_budget - shared_bytes) / primitive_bytes}),
                 1U);
    const unsigned lds_bytes = primitives * (input_bytes + step * own_bytes) + shared_bytes;
    if (lds_bytes > builder_.target().chip().max_lds)
      builder_.error("a primitive needs {} bytes of LDS, but there are {}", lds_bytes,
                     builder_.target().chip().max_lds);

    ShaderInfo& info = builder_.program().info;
    const unsigned lanes = primitives * std::max(vertices_in_, step * (own_bytes ? vertices_out_ : 1));
    std::ranges::copy(std::array<uint16_t, 3>{static_cast<uint16_t>(lanes), 1, 1}, info.workgroup);
    info.lds_bytes = std::max(info.lds_bytes, lds_bytes);
    builder_.shader().set_field("primitives_per_workgroup", std::to_string(primitives));
    return {primitives * input_bytes, primitives * step};
  }

  IoBuilder& builder_;
  const Shader& shader_;
  Diagnostics& diagnostics_;
  const VertexLink link_;
  HeldOutputs outputs_;
  const unsigned vertices_in_;
  const unsigned vertices_out_;
  const unsigned instances_;
  std::array<VariableId, stream_count> counts_;

private:
  Instruction& corner(unsigned index) {
    if (builder_.target().has(Feature::MergedStages)) return input_vertex(builder_, index);
    return builder_.argument(static_cast<Role>(static_cast<unsigned>(Role::gs_vertex_offset0) + index));
  }

  Instruction& vertex_of(const IoAccess& load) {
    if (const std::optional<uint64_t> index = constant_of(*load.vertex)) {
      if (*index < vertices_in_) return corner(static_cast<unsigned>(*index));
      builder_.error("the primitive has no vertex {}", *index);
    }
    Instruction* vertex = &corner(0);
    for (unsigned index = 1; index < vertices_in_; ++index)
      vertex = &builder_.alu(Op::bcsel, {builder_.compute(Op::ieq, {*load.vertex, index}), corner(index), *vertex});
    return *vertex;
  }

  Instruction& load_input(const IoAccess& load) {
    check_linked(builder_, load, link_.in_memory, "inputs_read");
    const unsigned slot = link_.in_memory.slot_of(load.first_location());
    if (builder_.target().has(Feature::MergedStages)) {
      const Term address = builder_.multiply(vertex_of(load), link_.lds_vertex_stride());
      return builder_.put_together(load, builder_.dwords_from_lds(load, address, slot_bytes * slot));
    }
    // The ring interleaves the 64 lanes of the wave that wrote it, and a vertex's offset counts dwords.
    constexpr unsigned row_bytes = 64 * 4;
    Term offset = builder_.compute(Op::ishl, {vertex_of(load), 2});
    if (load.offset) offset = builder_.add(offset, builder_.multiply(*load.offset, 4 * row_bytes));
    Instruction& ring = builder_.descriptor(Ring::GsInputs);
    Dwords dwords = {};
    for (unsigned i = 0; i < load.dwords; ++i)
      dwords[i] = &builder_.load_buffer({ring, offset, 0, 0, (4 * slot + load.first_dword + i) * row_bytes}, 1,
                                        Mode::ShaderIn, Access::Coherent);
    return builder_.put_together(load, dwords);
  }
};

class LegacyGeometryIo final : public GeometryIo {
public:
  LegacyGeometryIo(IoBuilder& builder, const VertexLink& link) : GeometryIo(builder, link) {
    if (!builder.target().is_wave64()) builder.error("the legacy geometry stage runs only in wave64");
    if (builder.target().has(Feature::MergedStages)) size_group(64, 0, 0);
    constexpr unsigned largest_stride = (1 << 14) - 1;
    for (unsigned stream = 0; stream < stream_count; ++stream)
      if (lane_bytes(stream) > largest_stride)
        builder.error("an invocation emits {} bytes, but the ring takes {}", lane_bytes(stream), largest_stride);
  }

  void finish() override {
    builder_.release_stores();
    builder_.send_message(done_message, wave_id());
  }

private:
  static constexpr unsigned done_message = 0x03;
  static constexpr unsigned cut_message = 0x12;
  static constexpr unsigned emit_message = 0x22;

  unsigned lane_bytes(unsigned stream) const { return 4 * outputs_.dwords_in(stream) * vertices_out_; }

  Instruction& wave_id() {
    if (!builder_.target().has(Feature::MergedStages)) return builder_.argument(Role::gs_wave_id);
    return builder_.compute(Op::extract_u8, {builder_.argument(Role::merged_wave_info), 2});
  }

  /// In a wave's part of the ring, the streams follow each other, and each has a record for every lane.
  Instruction& ring_of(unsigned stream) {
    const unsigned lanes = builder_.target().wave_size();
    uint64_t skipped = 0;
    for (unsigned earlier = 0; earlier < stream; ++earlier)
      skipped += uint64_t{lanes} * lane_bytes(earlier);
    const Source ring = builder_.with_stride(builder_.descriptor(Ring::GsOutputs), lane_bytes(stream));
    Source start = ring;
    if (skipped != 0) {
      Instruction& sum =
          builder_.alu(Op::iadd, {builder_.alu(Op::pack_64_2x32, {ring}), builder_.constant(skipped, 64)});
      start = builder_.alu(Op::unpack_64_2x32, {sum});
    }
    const Source dwords[] = {start.component(0), start.component(1), builder_.constant(lanes), ring.component(3)};
    return builder_.vector(dwords);
  }

  /// A record has each dword of the outputs for all its vertices before the next dword.
  void emit_vertex(unsigned stream, Instruction& count) override {
    BufferPlace place{ring_of(stream), builder_.multiply(count, 4), builder_.argument(Role::gs2vs_offset)};
    outputs_.written().for_each([&](unsigned location) {
      for (Instruction* value : outputs_.read(location, stream)) {
        if (!value) continue;
        builder_.store_buffer(place, *value, Mode::ShaderOut,
                              {Access::Coherent, Access::NonTemporal, Access::Swizzled});
        place.base += 4 * vertices_out_;
      }
    });
    builder_.send_message(emit_message | stream << 8, wave_id());
  }

  void end_primitive(unsigned stream) override { builder_.send_message(cut_message | stream << 8, wave_id()); }
};

/// A vertex in LDS starts with a word of the lowering's own. First it says how the vertex ends a primitive; once that
/// has been read, it says which vertex the lane of this number exports.
class NggGeometryIo final : public GeometryIo {
public:
  NggGeometryIo(IoBuilder& builder, const VertexLink& link)
      : GeometryIo(builder, link),
        corners_(vertices_of_primitive(shader_, "output_primitive", diagnostics_)),
        stride_(lds_stride(1 + outputs_.dwords_in(0))),
        strip_length_(builder.add_variable()) {
    constexpr unsigned most_waves = largest_group / 32;
    const auto [input_bytes, invocations] =
        size_group(std::min(largest_group / vertices_out_, largest_group / 2), vertices_out_ * stride_, 4 * most_waves);
    vertices_ = input_bytes;
    wave_counts_ = vertices_ + invocations * vertices_out_ * stride_;
    builder.write(strip_length_, 0);
    builder.await_lds();
    builder.begin_lanes(1);
  }

  void finish() override {
    clear_unused_vertices();
    builder_.end_if();
    builder_.await_lds();

    Instruction& lane = builder_.system_value(Op::load_local_invocation_index);
    Instruction& own = builder_.value(builder_.multiply(lane, stride_));
    Instruction& slots = group_vertex_count(builder_);
    Instruction& ending = ending_of(lane, own, 0, slots);
    // A vertex is in use if it or one of the next completes a primitive. None of an invocation's first does.
    Instruction* endings = &ending;
    for (unsigned ahead = 1; ahead < corners_; ++ahead)
      endings = &builder_.compute(Op::ior, {*endings, ending_of(lane, own, ahead, slots)});
    Instruction& is_used = builder_.compute(Op::ine, {*endings, 0});
    const auto [number, total] = number_vertices(is_used);

    builder_.begin_if(is_used);
    builder_.store_lds(builder_.multiply(*number, stride_), vertices_, own);
    builder_.end_if();
    Instruction& primitives = builder_.compute(Op::bcsel, {builder_.compute(Op::ieq, {*total, 0}), 0, slots});
    allocate(*total, primitives);
    builder_.begin_if(builder_.compute(Op::ult, {lane, primitives}));
    export_primitive(builder_, primitive_ending_at(*number, ending));
    builder_.end_if();

    builder_.await_lds();
    builder_.begin_if(builder_.compute(Op::ult, {lane, *total}));
    load_outputs(builder_.load_lds(own, vertices_));
    export_vertices(builder_, outputs_);
    builder_.end_if();
  }

private:
  /// The values of a vertex's first word. Every other triangle of a strip is wound the other way.
  static constexpr unsigned completes = 1;
  static constexpr unsigned odd_bit = 1;

  Term address_of(Term count) {
    Instruction& invocation = builder_.system_value(Op::load_local_invocation_index);
    const Term first = builder_.multiply(invocation, vertices_out_ * stride_);
    return builder_.add(first, builder_.multiply(count, stride_));
  }

  /// Only transform feedback could see the other streams.
  void emit_vertex(unsigned stream, Instruction& count) override {
    if (stream != 0) return;
    Instruction& before = builder_.read(strip_length_);
    builder_.write(strip_length_, builder_.add(before, 1));
    Term ending = completes;
    if (corners_ == 3)
      ending = builder_.add(builder_.multiply(builder_.compute(Op::iand, {before, 1}), 1 << odd_bit), completes);
    if (corners_ > 1)
      ending = builder_.compute(Op::bcsel, {builder_.compute(Op::uge, {before, corners_ - 1}), ending, 0});

    ArenaVector<Instruction*> dwords({&builder_.value(ending)}, builder_.context().scratch);
    outputs_.written().for_each([&](unsigned location) {
      for (Instruction* value : outputs_.read(location))
        if (value) dwords.push_back(value);
    });
    builder_.store_lds(builder_.value(address_of(count)), vertices_, dwords);
  }

  void end_primitive(unsigned stream) override {
    if (stream == 0) builder_.write(strip_length_, 0);
  }

  void clear_unused_vertices() {
    builder_.emit(Op::begin_loop);
    Instruction& count = builder_.read(counts_[0]);
    builder_.begin_if(builder_.compute(Op::uge, {count, vertices_out_}));
    builder_.emit(Op::jump_break);
    builder_.end_if();
    builder_.store_lds(address_of(count), vertices_, 0);
    builder_.write(counts_[0], builder_.add(count, 1));
    builder_.emit(Op::end_loop);
  }

  /// A dword of LDS where the condition holds, and else 0.
  Instruction& load_if(Instruction& condition, Term address, uint32_t base) {
    const VariableId result = builder_.add_variable();
    builder_.write(result, 0);
    builder_.begin_if(condition, IfControl::Flatten);
    builder_.write(result, builder_.load_lds(address, base));
    builder_.end_if();
    return builder_.read(result);
  }

  Instruction& ending_of(Instruction& lane, Instruction& own, unsigned ahead, Instruction& slots) {
    return load_if(builder_.compute(Op::ult, {builder_.add(lane, ahead), slots}), own, vertices_ + ahead * stride_);
  }

  Instruction& sum_over_lanes(Instruction& value) {
    return builder_.emit(Op::reduce, {value}, 32, 1).set(Index::reduction_op, Op::iadd).set(Index::cluster_size, 0);
  }

  /// How many vertices in use come before each lane's in the workgroup, and how many there are.
  std::pair<Instruction*, Instruction*> number_vertices(Instruction& is_used) {
    const unsigned wave_size = builder_.target().wave_size();
    Instruction& used = builder_.emit(Op::ballot, {is_used}, wave_size, 1);
    Instruction& wave = builder_.system_value(Op::load_subgroup_id);
    Instruction& lane = builder_.system_value(Op::load_subgroup_invocation);
    builder_.store_lds(builder_.multiply(wave, 4), wave_counts_, builder_.alu(Op::bit_count, {used}));
    builder_.await_lds();
    Instruction& waves = builder_.field(builder_.argument(Role::merged_wave_info), 28, 4);
    Instruction& count = load_if(builder_.compute(Op::ult, {lane, waves}), builder_.multiply(lane, 4), wave_counts_);
    Instruction& before =
        sum_over_lanes(builder_.compute(Op::bcsel, {builder_.compute(Op::ult, {lane, wave}), count, 0}));
    return {&builder_.emit(Op::mbcnt_amd, {used, before}, 32, 1), &sum_over_lanes(count)};
  }

  void allocate(Instruction& vertices, Instruction& primitives) {
    builder_.begin_if(builder_.compute(Op::ieq, {builder_.system_value(Op::load_subgroup_id), 0}));
    // gfx10 hangs if a group exports nothing, so it gets a triangle that the rasteriser drops for its NaNs.
    const bool needs_primitive = builder_.target().level() == Level::Gfx10;
    if (needs_primitive) {
      builder_.begin_if(builder_.compute(Op::ieq, {vertices, 0}));
      allocate_exports(builder_, 1, 1);
      builder_.begin_if(builder_.compute(Op::ieq, {builder_.system_value(Op::load_subgroup_invocation), 0}));
      export_primitive(builder_, 0);
      Instruction* const nan = &builder_.constant(UINT32_MAX);
      builder_.export_channels(export_target::pos0, {nan, nan, nan, nan}, export_flag::done);
      builder_.end_if();
      builder_.begin_else();
    }
    allocate_exports(builder_, vertices, primitives);
    if (needs_primitive) builder_.end_if();
    builder_.end_if();
  }

  /// The first vertex provokes, so it stays first where the others trade places.
  Instruction& primitive_ending_at(Instruction& last, Instruction& ending) {
    std::array<Term, 3> vertices = {last, last, last};
    for (unsigned corner = 0; corner + 1 < corners_; ++corner)
      vertices[corner] = builder_.compute(Op::isub, {last, corners_ - 1 - corner});
    if (corners_ == 3) {
      Instruction& is_odd = builder_.field(ending, odd_bit, 1);
      vertices[1] = builder_.compute(Op::iadd, {vertices[1], is_odd});
      vertices[2] = builder_.compute(Op::isub, {vertices[2], is_odd});
    }
    constexpr uint32_t no_primitive = 1U << 31;
    Instruction& word = pack_primitive(builder_, std::span(vertices).first(corners_));
    return builder_.compute(Op::bcsel, {builder_.compute(Op::ine, {ending, 0}), word, no_primitive});
  }

  void load_outputs(Instruction& address) {
    unsigned base = vertices_ + 4;
    outputs_.written().for_each([&](unsigned location) {
      const unsigned mask = outputs_.mask_of(location);
      if (mask == 0) return;
      Instruction& run = builder_.load_lds(address, base, std::popcount(mask));
      base += run.bytes();
      Channels channels = {};
      for (unsigned i = 0, next = 0; i < channels.size(); ++i)
        if (mask >> i & 1) channels[i] = &builder_.component(run, next++);
      outputs_.write(location, channels);
    });
  }

  const unsigned corners_;
  const unsigned stride_;
  const VariableId strip_length_;
  /// Where they are in LDS.
  unsigned vertices_ = 0;
  unsigned wave_counts_ = 0;
};

}  // namespace

std::unique_ptr<StageIo> make_geometry_io(IoBuilder& builder, const VertexLink& link) {
  if (builder.hardware_stage() == HardwareStage::NextGenGeometry) return std::make_unique<NggGeometryIo>(builder, link);
  return std::make_unique<LegacyGeometryIo>(builder, link);
}

}  // namespace aco::nir
