// The hardware's vertex stage after a legacy geometry shader. Each lane reads one vertex of one stream from the ring,
// writes it to the buffers of transform feedback, and exports it if the stream is the first.
#include <algorithm>

#include "compiler/isel/parts/part_builder.h"
#include "compiler/isel/subgroup/lanes.h"

namespace aco::isel {
namespace {

using enum Opcode;
using part::RingOutput;
using part::Varying;

using Channels = ExportChannels;

/// In dwords from the start of the ring.
constexpr RegRange vertex_position{PhysReg::vgpr(0), 4};

class GsCopyBuilder : public PartBuilder {
public:
  GsCopyBuilder(Program& program, const part::Description& whole, const part::GsCopyShader& part, PassContext& context)
      : PartBuilder(program, whole, context, {&vertex_position, 1}),
        part_(part),
        values_(context.scratch.make_array(part.outputs.size(), no_channels())) {}

  void run() {
    constexpr unsigned stream_count = 4;
    raise_priority();
    work_on("ring");
    ring_ = {.descriptor = descriptor(part_.ring),
             .address = alu(v_lshlrev_b32, {2, input(vertex_position)}),
             .access = {nir::Access::Coherent, nir::Access::NonTemporal}};
    if (!is_given(part_.streamout_config)) {
      copy_stream(0);
      return finish();
    }
    // The first stream comes last, since its exports end the shader.
    const Operand current = scalar_field(input(part_.streamout_config), 24, 2);
    for (unsigned stream = stream_count; stream-- > 0;) {
      if (stream != 0 && !is_captured(stream)) continue;
      work_on("streamout_config");
      begin_uniform_if(alu(s_cmp_eq_u32, {current, stream}));
      copy_stream(stream);
      end_if();
    }
    finish();
  }

private:
  bool is_captured(unsigned stream) const {
    return std::ranges::any_of(part_.outputs,
                               [&](const RingOutput& output) { return output.stream == stream && output.buffer; });
  }

  void copy_stream(unsigned stream) {
    // The ring interleaves 16 lanes of the geometry shader, and holds one channel of all their vertices together.
    const uint32_t channel_bytes = part_.vertices * 16 * 4;
    uint32_t offset = 0;
    for (size_t i = 0; i < part_.outputs.size(); ++i) {
      const RingOutput& output = part_.outputs[i];
      const bool is_needed = output.buffer || output.param || output.varying != Varying::Generic;
      set_line(output.line);
      for (unsigned channel = 0; channel < 4 && output.stream == stream; ++channel) {
        if (!(output.stored_channels() >> channel & 1)) continue;
        if (is_needed) values_[i][channel] = load(buffer_load_dword, 1, ring_.plus(offset));
        offset += channel_bytes;
      }
    }
    if (is_captured(stream)) capture(stream);
    if (stream == 0) export_vertex();
  }

  // ---- Transform feedback ----

  void capture(unsigned stream) {
    work_on("streamout_config");
    // The hardware says how many of the wave's vertices still fit the buffers.
    begin_first_lanes(part_.streamout_config, 16, 7);
    const Operand vertex = add(input(part_.streamout_index), lane_number(*this));
    const Operand table = pointer(part_.streamout_buffers);
    for (const part::StreamoutBuffer& buffer : part_.buffers) {
      std::optional<BufferPlace> place;
      for (size_t i = 0; i < part_.outputs.size(); ++i) {
        const RingOutput& output = part_.outputs[i];
        if (output.stream != stream || output.buffer != buffer.number) continue;
        set_line(output.line);
        if (!place) place = place_of_vertex(buffer, table, vertex);
        Channels present = values_[i];
        const auto absent = std::ranges::remove_if(present, &Operand::is_undefined);
        store(std::span(present).first(present.size() - absent.size()), place->plus(output.offset));
      }
    }
    end_if();
  }

  BufferPlace place_of_vertex(const part::StreamoutBuffer& buffer, Operand table, Operand vertex) {
    const Operand start = alu(s_lshl_b32, {input(buffer.position), 2});
    return {.descriptor = load_scalars(table, 16 * buffer.number, 4),
            .address = add(start, alu(v_mul_lo_u32, {buffer.stride, vertex})),
            .access = nir::Access::NonTemporal};
  }

  // ---- Exports ----

  Channels value_of(Varying varying) const {
    const auto found = std::ranges::find(part_.outputs, varying, &RingOutput::varying);
    return found == part_.outputs.end() ? no_channels() : values_[found - part_.outputs.begin()];
  }

  /// The point size, the layer and the viewport share an export.
  Channels miscellany() {
    Channels channels = no_channels();
    channels[0] = value_of(Varying::PointSize)[0];
    channels[2] = value_of(Varying::Layer)[0];
    const Operand viewport = value_of(Varying::Viewport)[0];
    if (target().level() < Level::Gfx9) {
      channels[3] = viewport;
    } else if (!viewport.is_undefined()) {
      const Operand upper = alu(v_lshlrev_b32, {16, viewport});
      channels[2] = channels[2].is_undefined() ? upper : alu(v_or_b32, {channels[2], upper});
    }
    return channels;
  }

  void export_vertex() {
    work_on("output");
    Channels position = value_of(Varying::Position);
    for (size_t channel = 0; channel < position.size(); ++channel)
      if (position[channel].is_undefined()) position[channel] = float_constant(channel == 3 ? 1 : 0);
    unsigned next = export_target::pos0;
    for (const Channels& channels :
         {position, miscellany(), value_of(Varying::Distances0), value_of(Varying::Distances1)})
      if (present_channels(channels)) export_channels(next++, channels);
    for (size_t i = 0; i < part_.outputs.size(); ++i) {
      set_line(part_.outputs[i].line);
      if (const std::optional<uint32_t> param = part_.outputs[i].param)
        export_channels(export_target::param0 + *param, values_[i]);
    }
  }

  const part::GsCopyShader& part_;
  /// By output.
  std::span<Channels> values_;
  BufferPlace ring_;
};

}  // namespace

void build(Program& program, const part::Description& whole, const part::GsCopyShader& part, PassContext& context) {
  GsCopyBuilder(program, whole, part, context).run();
}

}  // namespace aco::isel
