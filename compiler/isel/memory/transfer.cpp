// Each path has a table of widths. From the first byte on, the splitter takes the narrowest that covers all the rest,
// else the widest that the alignment allows. A load may read past its end where that cannot fault.
#include "compiler/isel/memory/transfer.h"

#include <algorithm>
#include <array>

#include "compiler/codec/memory_operands.h"

namespace aco::isel {
namespace {

using enum Opcode;

struct Width {
  uint8_t bytes;
  uint8_t alignment;
  Opcode load;
  Opcode store = none;
  /// A load that leaves the other half of its register alone.
  Opcode half_load = none;
};

// clang-format off
#define SCALAR_WIDTHS(kind) {                                                                       \
    {64, 4, kind##_load_dwordx16}, {32, 4, kind##_load_dwordx8}, {16, 4, kind##_load_dwordx4},      \
    {12, 4, kind##_load_dwordx3},  {8, 4, kind##_load_dwordx2},  {4, 4, kind##_load_dword},         \
    {2, 2, kind##_load_ushort},    {1, 1, kind##_load_ubyte}}
#define VECTOR_WIDTHS(kind) {                                                                       \
    {16, 4, kind##_load_dwordx4, kind##_store_dwordx4},                                             \
    {12, 4, kind##_load_dwordx3, kind##_store_dwordx3},                                             \
    {8,  4, kind##_load_dwordx2, kind##_store_dwordx2},                                             \
    {4,  4, kind##_load_dword,   kind##_store_dword},                                               \
    {2,  2, kind##_load_ushort,  kind##_store_short, kind##_load_short_d16},                        \
    {1,  1, kind##_load_ubyte,   kind##_store_byte,  kind##_load_ubyte_d16}}

constexpr Width scalar_pointer_widths[] = SCALAR_WIDTHS(s);
constexpr Width scalar_buffer_widths[] = SCALAR_WIDTHS(s_buffer);
constexpr Width buffer_widths[] = VECTOR_WIDTHS(buffer);
constexpr Width flat_widths[] = VECTOR_WIDTHS(flat);
constexpr Width global_widths[] = VECTOR_WIDTHS(global);
constexpr Width scratch_widths[] = VECTOR_WIDTHS(scratch);
// Where LDS takes misaligned addresses at all, it is much slower with them than a pair is.
constexpr Width lds_widths[] = {
    {16, 16, ds_read_b128, ds_write_b128},
    {16, 8,  ds_read2_b64, ds_write2_b64},
    {12, 16, ds_read_b96,  ds_write_b96},
    {8,  8,  ds_read_b64,  ds_write_b64},
    {8,  4,  ds_read2_b32, ds_write2_b32},
    {4,  4,  ds_read_b32,  ds_write_b32},
    {2,  2,  ds_read_u16,  ds_write_b16, ds_read_u16_d16},
    {1,  1,  ds_read_u8,   ds_write_b8,  ds_read_u8_d16},
};
// clang-format on

/// By `Path`.
constexpr std::span<const Width> widths_of_path[] = {
    scalar_pointer_widths, scalar_buffer_widths, buffer_widths,  buffer_widths,
    flat_widths,           global_widths,        scratch_widths, lds_widths,
};

constexpr unsigned widest_bytes = 64;

bool exists(const Emitter& emitter, const Width& width) {
  // gfx6 has numbers for the buffer opcodes of three dwords, but does not execute them.
  return emitter.has(width.load) && (width.bytes != 12 || emitter.target().level() != Level::Gfx6);
}

/// How many bytes from `position` on an instruction may touch, if the value ends at `end`.
unsigned room_at(const Emitter& emitter, const MemoryAccess& access, unsigned position, unsigned end, bool is_load) {
  unsigned room = end - position;
  if (is_load && (access.path == Path::Buffer || access.path == Path::ScalarBuffer)) {
    room = widest_bytes;  // Each dword is checked against the bounds by itself.
  } else if (is_load) {
    // The rest of an aligned block is on the same page. In LDS and scratch, more than a dword only wastes registers.
    const bool is_private = access.path == Path::Lds || access.path == Path::Scratch;
    const unsigned block = std::min(access.alignment.multiple, is_private ? 4 : widest_bytes);
    room += -access.alignment.skew(end, block) & (block - 1);
  }
  if (!access.is_swizzled()) return room;
  const unsigned element = swizzle_element_bytes(emitter);
  return std::min(room, element - access.alignment.skew(position, std::min(element, access.alignment.multiple)));
}

const Width& choose_width(const Emitter& emitter, const MemoryAccess& access, unsigned position, unsigned end,
                          bool is_load) {
  const unsigned room = room_at(emitter, access, position, end, is_load);
  const unsigned alignment = access.alignment.at(position);
  const Width* chosen = nullptr;
  for (const Width& width : widths_of_path[static_cast<unsigned>(access.path)]) {
    if (width.bytes > room || width.alignment > alignment || !exists(emitter, width)) continue;
    if (chosen && (position + width.bytes < end || width.bytes == chosen->bytes)) break;
    chosen = &width;
    if (position + width.bytes <= end) break;
  }
  return *chosen;
}

unsigned lowest_bit(unsigned bits) { return 1U << std::countr_zero(bits); }

/// How many bytes before the value a scalar load must start. Only the constant may be what misaligns it.
std::optional<unsigned> scalar_lead(const MemoryAccess& access, const nir::Instruction& load) {
  if (access.alignment.multiple < 4) return std::nullopt;
  const unsigned lead = access.alignment.skew(0, 4);
  if (lead != 0 && ((access.constant & 3) != lead || lead % (load.bits / 8) != 0)) return std::nullopt;
  return lead;
}

Operand load_piece(Selector& selector, const MemoryAccess& access, unsigned position, const Width& width,
                   bool is_alone) {
  if (access.is_scalar()) return emit_access(selector, access, position, width.load, rc::s1.resized(width.bytes));
  // Pieces that are joined can be loaded straight into the halves of their register.
  if (!is_alone && selector.has(width.half_load) && !selector.has(Feature::SramEcc))
    return emit_access(selector, access, position, width.half_load, RegClass::vgpr_bytes(width.bytes));
  const RegClass result = RegClass::vgpr_bytes(is_alone ? round_up(width.bytes, 4) : width.bytes);
  return emit_access(selector, access, position, width.load, result);
}

/// The result is the bytes of `pieces` after the first `lead`.
void define_from_pieces(Selector& selector, const nir::Instruction& load, std::span<const Operand> pieces,
                        unsigned lead) {
  const unsigned component_bytes = load.bits / 8;
  unsigned grain = component_bytes;
  for (const Operand piece : pieces)
    grain = lowest_bit(grain | piece.bytes());
  ArenaVector<Operand> grains(selector.scratch());
  grains.reserve((lead + load.bytes() + widest_bytes) / grain);
  for (const Operand piece : pieces) {
    const std::span<const Operand> parts = selector.split(piece, grain);
    grains.insert(grains.end(), parts.begin(), parts.end());
  }

  std::array<Operand, nir::max_components> components;
  const size_t per_component = component_bytes / grain;
  for (size_t i = 0; i < load.components; ++i)
    components[i] = selector.concatenate(std::span(grains).subspan(lead / grain + i * per_component, per_component));
  selector.define_components(load, {components.data(), load.components});
}

/// A store reads the low bytes of a register, so a whole one will do.
Operand as_data(Selector& selector, Operand value) {
  return selector.in_vgprs(value.is_constant() && value.bytes() < 4 ? Operand::constant(value.bits()) : value);
}

Operand bytes_to_store(Selector& selector, nir::Source value, unsigned first, unsigned bytes) {
  const unsigned component_bytes = value->bits / 8;
  const unsigned grain = lowest_bit(component_bytes | first | bytes);
  if (grain == component_bytes) {
    const nir::Source start = value.component(first / grain);
    return grain < 4 ? as_data(selector, selector.get(start, bytes / grain)) : selector.vgprs(start, bytes / grain);
  }
  std::array<Operand, 16> room;
  const std::span<Operand> grains(room.data(), bytes / grain);
  for (unsigned i = 0; i < grains.size(); ++i) {
    const unsigned byte = first + i * grain;
    const Operand component = selector.get(value.component(byte / component_bytes));
    grains[i] = selector.split(component, grain)[byte % component_bytes / grain];
  }
  return grains.size() == 1 ? as_data(selector, grains[0]) : selector.join(grains, grain, true);
}

}  // namespace

bool suits_scalar_unit(const Emitter& emitter, const MemoryAccess& access, const nir::Instruction& load) {
  const bool is_one_narrow_piece = load.bytes() <= 2 && access.alignment.at(0) >= load.bytes();
  return scalar_lead(access, load) || (is_one_narrow_piece && emitter.has(s_load_ubyte));
}

void load_bytes(Selector& selector, const MemoryAccess& given, const nir::Instruction& load) {
  MemoryAccess access = given;
  const unsigned lead = access.is_scalar() ? scalar_lead(access, load).value_or(0) : 0;
  access.constant -= lead;
  access.alignment.offset -= lead;
  unsigned end = lead + load.bytes();
  // Scalar pieces that are joined must be whole registers.
  if (access.is_scalar() && end > 2) end = round_up(end, 4);

  ArenaVector<Operand> pieces(selector.scratch());
  for (unsigned position = 0; position < end;) {
    const Width& width = choose_width(selector, access, position, end, true);
    const bool is_alone = position == 0 && width.bytes >= end;
    const Operand piece = load_piece(selector, access, position, width, is_alone);
    if (is_alone && lead == 0 && (load.components == 1 || piece.bytes() == load.bytes()))
      return selector.define(load, piece);
    pieces.push_back(piece);
    position += width.bytes;
  }
  define_from_pieces(selector, load, pieces, lead);
}

void store_bytes(Selector& selector, const MemoryAccess& access, nir::Source value, unsigned mask) {
  const unsigned component_bytes = value->bits / 8;
  for (mask &= low_bits(value->components); mask != 0;) {
    const unsigned first = std::countr_zero(mask);
    const unsigned count = std::countr_one(mask >> first);
    mask &= ~low_bits(first + count);
    const unsigned end = (first + count) * component_bytes;
    for (unsigned position = first * component_bytes; position < end;) {
      const Width& width = choose_width(selector, access, position, end, false);
      const unsigned parts = has_two_offsets(width.store) ? 2 : 1;
      std::array<Operand, 2> data;
      for (unsigned i = 0; i < parts; ++i)
        data[i] = bytes_to_store(selector, value, position + i * width.bytes / parts, width.bytes / parts);
      emit_access(selector, access, position, width.store, {}, {data.data(), parts});
      position += width.bytes;
    }
  }
}

}  // namespace aco::isel
