// What a driver says about a shader part: its settings, and the registers that it reads and hands on. docs/parts.md
// explains each member under the same name. Registers of no bytes are absent.
#pragma once

#include <optional>
#include <variant>
#include <vector>

#include "compiler/ir/program.h"

namespace aco::part {

/// A buffer's descriptor: four SGPRs that hold it, or a pointer and the offset at which it lies.
struct Descriptor {
  RegRange registers;
  uint32_t offset = 0;
};

/// How a prolog passes the wave on.
struct Handover {
  /// These reach the next part as they came, unless they are the prolog's results.
  std::vector<RegRange> keep;
  /// The next part's address. Without it, the prolog falls through.
  RegRange next;
};

// ---- Vertex prolog ----

struct Attribute {
  uint32_t line = 0;
  RegRange to;
  /// A row of `nir::formats`.
  uint32_t format = 0;
  uint32_t binding = 0;
  uint32_t offset = 0;
  /// Makes it an attribute of the instance.
  std::optional<uint32_t> divisor;
  /// What the address of each element is a multiple of.
  std::optional<uint32_t> alignment;
};

struct VertexProlog {
  Handover handover;
  RegRange vertex_buffers;
  RegRange base_vertex;
  RegRange start_instance;
  RegRange vertex_id;
  RegRange instance_id;
  RegRange merged_wave_info;
  bool hull_vgpr_bug = false;
  std::vector<Attribute> attributes;
};

// ---- Pixel prolog ----

enum class Interpolation : uint8_t {
  PerspSample,
  PerspCenter,
  PerspCentroid,
  LinearSample,
  LinearCenter,
  LinearCentroid,
  Flat
};
enum class Forcing : uint8_t { None, Sample, Center };

struct InterpolatedColour {
  uint32_t line = 0;
  RegRange to;
  uint32_t attribute = 0;
  std::optional<uint32_t> back;
  Interpolation interpolation = Interpolation::PerspCenter;
};

struct PixelProlog {
  Handover handover;
  RegRange prim_mask;
  /// By `Interpolation`.
  RegRange barycentrics[6];
  RegRange front_face;
  RegRange ancillary;
  RegRange sample_coverage;
  RegRange pixel_position;
  Forcing force_persp = Forcing::None;
  Forcing force_linear = Forcing::None;
  bool optimise_centroid = false;
  uint32_t invocations_per_pixel = 1;
  Descriptor stipple;
  std::vector<InterpolatedColour> colours;
};

// ---- Pixel epilog ----

/// By the codes of SPI_SHADER_COL_FORMAT.
enum class ExportFormat : uint8_t { Zero, R32, Gr32, Ar32, Fp16, Unorm16, Snorm16, Uint16, Sint16, Abgr32 };
enum class ColourType : uint8_t { F32, I32, U32, F16, I16, U16 };
enum class Comparison : uint8_t { Never, Less, Equal, LessEqual, Greater, NotEqual, GreaterEqual, Always };

constexpr bool is_float(ColourType type) { return type == ColourType::F32 || type == ColourType::F16; }
constexpr bool is_integer(ExportFormat format) {
  return format == ExportFormat::Uint16 || format == ExportFormat::Sint16;
}

struct ExportedColour {
  uint32_t line = 0;
  RegRange from;
  uint32_t target = 0;
  ExportFormat format = ExportFormat::Abgr32;
  ColourType type = ColourType::F32;
  /// Of the channels of an integer attachment. With 10, alpha has 2.
  uint32_t bits = 16;
  bool replace_nan = false;
};

struct PixelEpilog {
  RegRange depth;
  RegRange stencil;
  RegRange sample_mask;
  bool clamp_colours = false;
  bool alpha_to_one = false;
  bool alpha_to_coverage = false;
  Comparison alpha_test = Comparison::Always;
  RegRange alpha_reference;
  bool dual_source = false;
  bool after_discards = false;
  std::vector<ExportedColour> colours;
};

// ---- Tessellation control epilog ----

enum class Primitive : uint8_t { Triangles, Quads, Isolines };

constexpr unsigned outer_factor_count(Primitive primitive) {
  return primitive == Primitive::Triangles ? 3 : primitive == Primitive::Quads ? 4 : 2;
}
constexpr unsigned inner_factor_count(Primitive primitive) { return outer_factor_count(primitive) - 2; }

struct TessControlEpilog {
  Primitive primitive = Primitive::Triangles;
  RegRange rel_ids;
  RegRange merged_wave_info;
  Descriptor factor_ring;
  RegRange factor_offset;
  RegRange outer;
  RegRange inner;
  std::optional<uint32_t> lds_outer;
  std::optional<uint32_t> lds_inner;
  uint32_t lds_stride = 32;
  Descriptor offchip_ring;
  RegRange offchip_offset;
  std::optional<uint32_t> offchip_outer;
  std::optional<uint32_t> offchip_inner;
};

// ---- Ray-tracing prolog ----

struct RayTracingProlog {
  RegRange binding_tables;
  RegRange launch_size_address;
  RegRange workgroup_id;
  RegRange descriptors;
  RegRange push_constants;
  RegRange traversal;
  RegRange stack_base;
  RegRange scratch_ring;
  RegRange scratch_offset;
};

// ---- GS copy shader ----

enum class Varying : uint8_t { Generic, Position, PointSize, Layer, Viewport, Distances0, Distances1 };

struct RingOutput {
  uint32_t line = 0;
  Varying varying = Varying::Generic;
  /// A bit for each of x, y, z and w.
  uint32_t channels = 0xf;
  uint32_t stream = 0;
  std::optional<uint32_t> param;
  std::optional<uint32_t> buffer;
  uint32_t offset = 0;

  /// Some varyings are one number.
  constexpr uint32_t stored_channels() const {
    return varying == Varying::PointSize || varying == Varying::Layer || varying == Varying::Viewport ? 1 : channels;
  }
};

struct StreamoutBuffer {
  uint32_t line = 0;
  uint32_t number = 0;
  uint32_t stride = 0;
  /// In dwords.
  RegRange position;
};

struct GsCopyShader {
  Descriptor ring;
  uint32_t vertices = 0;
  RegRange streamout_buffers;
  RegRange streamout_config;
  RegRange streamout_index;
  std::vector<StreamoutBuffer> buffers;
  std::vector<RingOutput> outputs;
};

// ---- Trap handler ----

struct TrapHandler {
  /// By default all that a wave can name.
  std::optional<uint32_t> sgprs;
  uint32_t vgprs = 1;
  bool second_level = false;
  bool resume = false;
};

using Settings = std::variant<VertexProlog, PixelProlog, PixelEpilog, TessControlEpilog, RayTracingProlog, GsCopyShader,
                              TrapHandler>;

class Description final : public Input {
public:
  explicit Description(Settings settings) : settings(std::move(settings)) {}

  Settings settings;
  /// The upper half of the pointers that have one SGPR.
  uint32_t address_high = 0xffff8000;

  struct KeyLine {
    std::string_view key;
    uint32_t line;
  };
  /// Where the text has `.part`, and its keys.
  uint32_t line = 0;
  std::vector<KeyLine> key_lines;

  /// The line of a key, or else that of the part.
  uint32_t line_of(std::string_view key) const;
  /// The stages that it serves unless the driver says otherwise.
  void set_usual_stage(ShaderInfo& info, const Target& target) const;

  std::unique_ptr<Input> clone() const override { return std::make_unique<Description>(*this); }
};

/// Null unless the program is the description of a part.
const Description* description_of(const Program& program);

}  // namespace aco::part
