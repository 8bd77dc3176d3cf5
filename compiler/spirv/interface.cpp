#include "compiler/spirv/interface.h"

#include <algorithm>

#include "compiler/nir/abi/io/slots.h"
#include "compiler/nir/abi/layout.h"
#include "compiler/spirv/built_ins.h"
#include "compiler/support/arithmetic.h"
#include "compiler/syntax/nir_locations.h"

namespace aco::spirv {
namespace {

using nir::Interpolation;
using spv::Decoration;

/// What a variable's decorations say of its members too.
struct Qualifiers {
  std::string_view name;
  std::optional<spv::BuiltIn> built_in;
  uint32_t component = 0;
  Interpolation interpolation = Interpolation::Smooth;
  Op barycentrics = Op::load_barycentric_pixel;
  bool is_second_source = false;
  bool is_invariant = false;
};

/// A scalar or vector within one location.
struct Piece : Qualifiers {
  /// In the local copy.
  uint32_t offset;
  nir::ScalarType scalar;
  unsigned components;
  /// As SPIR-V counts it. For a built-in, the element of its array.
  uint32_t location;

  unsigned component_bytes() const { return scalar.bits == 1 ? 4 : scalar.bits / 8; }
  uint32_t offset_of(unsigned index) const { return offset + index * component_bytes(); }
};

class PieceFinder {
public:
  PieceFinder(Translation& translation, const Variable& variable) : translation_(translation) {
    visit(*variable.type, 0, qualify({variable.name}, variable.id()));
  }

  std::vector<Piece> pieces;

private:
  Qualifiers qualify(Qualifiers qualifiers, Subject subject) {
    const Module& module = translation_.module;
    if (const auto built_in = module.decoration(subject, Decoration::BuiltIn)) {
      qualifiers.built_in = static_cast<spv::BuiltIn>(*built_in);
      location_ = 0;
    }
    location_ = module.decoration(subject, Decoration::Location).value_or(location_);
    qualifiers.component = module.decoration(subject, Decoration::Component).value_or(qualifiers.component);
    if (module.has(subject, Decoration::NoPerspective)) qualifiers.interpolation = Interpolation::NoPerspective;
    if (module.has(subject, Decoration::Flat)) qualifiers.interpolation = Interpolation::Flat;
    if (module.has(subject, Decoration::Centroid)) qualifiers.barycentrics = Op::load_barycentric_centroid;
    if (module.has(subject, Decoration::Sample)) qualifiers.barycentrics = Op::load_barycentric_sample;
    qualifiers.is_second_source |= module.decoration(subject, Decoration::Index) == 1U;
    qualifiers.is_invariant |= module.has(subject, Decoration::Invariant);
    return qualifiers;
  }

  void visit(const Type& type, uint64_t offset, const Qualifiers& qualifiers) {
    translation_.spend(1);
    const unsigned per_location = type.bits() == 64 ? 2 : 4;
    for (unsigned first = 0; first < type.components; first += per_location)
      pieces.push_back({qualifiers, static_cast<uint32_t>(offset + first * type.component_bytes()), type.scalar,
                        std::min(type.components - first, per_location), location_++});
    for (uint32_t i = 0; !type.is_part() && i < type.length; ++i) {
      if (type.is(Kind::Struct))
        visit(type.child(i), offset + type.members[i].packed_offset, qualify(qualifiers, {type.id, i}));
      else
        visit(*type.element, offset + i * type.element->packed_size, qualifiers);
    }
  }

  Translation& translation_;
  uint32_t location_ = 0;
};

/// Sets the indices that say where an access goes, which starts `skipped` dwords into the piece.
Node& locate(const Frame& frame, Node& access, const Piece& piece, unsigned skipped = 0) {
  uint32_t location = piece.location;
  uint32_t component = piece.component + skipped;
  if (piece.built_in) {
    if (location >= 8) refuse("there are at most 8 clip or cull distances");
    component += location % 4;
    location = location_of(*piece.built_in) + location / 4;
  } else {
    const bool is_color = frame.is_in(SoftwareStage::Fragment) && !access.has_result();
    const bool is_attribute = frame.is_in(SoftwareStage::Vertex) && access.has_result();
    const unsigned count = is_color       ? nir::fragment_result::end - nir::fragment_result::color0
                           : is_attribute ? nir::abi::max_vertex_attributes
                                          : nir::max_parameters;
    if (location >= count)
      refuse("{} reaches location {}, but the last one is {}",
             piece.name.empty() ? "a variable" : fmt::format("'{}'", piece.name), location, count - 1);
    location += nir::first_generic_location(access.op, frame.shader().stage);
  }
  if (access.has(Index::range)) access.set(Index::range, 1);
  // A component of 64 bits passes as two dwords.
  const nir::ScalarType type = piece.scalar.bits == 64 ? nir::ScalarType{nir::BaseType::Uint, 32} : piece.scalar;
  return access.set(Index::component, component)
      .set(access.has_result() ? Index::dest_type : Index::src_type, type)
      .set(Index::io_semantics,
           nir::IoSemantics{
               .location = location & 0xff, .dual_source = piece.is_second_source, .invariant = piece.is_invariant});
}

/// A vertex's attribute is fetched whole, and a pixel's input one dword at a time.
Node& load_piece(Frame& frame, const Piece& piece, Node* where) {
  const unsigned bits = std::min<unsigned>(piece.scalar.bits, 32);
  const unsigned count = piece.components * (piece.scalar.bits / bits);
  Node& offset = frame.constant(0);
  if (!frame.is_in(SoftwareStage::Fragment))
    return frame.bitcast(locate(frame, frame.emit(Op::load_input, {offset}, bits, count), piece), piece.scalar.bits);

  // This holds for a flat input too, whose load does not show it.
  if (piece.barycentrics == Op::load_barycentric_sample)
    frame.translation.shader.set_field("uses_sample_shading", "true");
  Node* weights = nullptr;
  if (piece.interpolation != Interpolation::Flat && piece.scalar.base == nir::BaseType::Float &&
      piece.scalar.bits != 64) {
    weights = where ? &frame.emit(piece.barycentrics, {*where}, 32, 2) : &frame.emit(piece.barycentrics, {}, 32, 2);
    weights->set(Index::interp_mode, piece.interpolation);
  }
  std::vector<Node*> dwords(count);
  for (unsigned i = 0; i < count; ++i)
    dwords[i] = &locate(frame,
                        weights ? frame.emit(Op::load_interpolated_input, {*weights, offset}, bits, 1)
                                : frame.emit(Op::load_input, {offset}, bits, 1),
                        piece, i);
  return frame.bitcast(frame.gather(dwords), piece.scalar.bits);
}

/// The components of a piece that the shader may touch.
unsigned touched_mask(const Variable& variable, const Piece& piece) {
  unsigned mask = 0;
  for (unsigned i = 0; i < piece.components; ++i)
    mask |= unsigned{variable.touched[piece.offset_of(i)]} << i;
  return mask;
}

}  // namespace

void load_input(Frame& frame, Variable& input) {
  for (const Piece& piece : PieceFinder(frame.translation, input).pieces) {
    if (touched_mask(input, piece) == 0) continue;
    Node* value = piece.built_in ? load_system_value(frame, *piece.built_in) : nullptr;
    // The older extension's masks of lanes may be one integer of 64 bits.
    if (value && piece.scalar.bits == 64) value = &frame.bitcast(*value, 64);
    store_local(frame, input, value ? frame.slice(*value, 0, piece.components) : load_piece(frame, piece, nullptr),
                piece.offset);
  }
}

void store_output(Frame& frame, Variable& output) {
  const std::vector<Piece> pieces = PieceFinder(frame.translation, output).pieces;
  for (const Piece& piece : pieces) {
    unsigned mask = touched_mask(output, piece);
    // One word has a bit for every sample that there can be.
    if (mask == 0 || (piece.built_in == spv::BuiltIn::SampleMask && piece.location != 0)) continue;
    Node* value = &load_local(frame, output, piece.scalar.bits, piece.components, piece.offset);
    if (value->bits == 64) {
      value = &frame.bitcast(*value, 32);
      mask = (mask & 1 ? 0b0011 : 0) | (mask & 2 ? 0b1100 : 0);
    }
    locate(frame, frame.emit(Op::store_output, {*value, frame.constant(0)}), piece).set(Index::wrmask, mask);
    if (piece.built_in == spv::BuiltIn::ClipDistance)
      frame.translation.shader.set_field("clip_distance_array_size", std::to_string(piece.location + 1));
  }
}

std::span<Node* const> interpolate(Frame& frame, Pointer input, Op barycentrics, Node* where) {
  Origin& origin = input.origin;
  if (!origin.variable || origin.variable->storage != spv::StorageClass::Input)
    refuse("only an input can be interpolated");
  // All that the pointer may reach goes to another copy, which it then reads.
  Variable& copy = frame.translation.add_local(origin.variable->bytes, origin.variable->name);
  for (Piece& piece : PieceFinder(frame.translation, *origin.variable).pieces) {
    if (piece.offset_of(piece.components) <= origin.offset ||
        piece.offset >= origin.offset + origin.reach + input.type->packed_size)
      continue;
    piece.barycentrics = barycentrics;
    store_local(frame, copy, load_piece(frame, piece, where), piece.offset);
  }
  origin.variable = &copy;
  return load(frame, input);
}

}  // namespace aco::spirv
