// nir-lower-arrays: removes the variables that `nir-vars-to-ssa` has to leave. Each region of one goes to
//
//   - constant data, if no byte is ever given anything but one constant. Which stores precede a load does not matter,
//     since a byte that none has written may hold anything;
//   - values, if it is small: a load selects among all its places, and a store updates each under a condition;
//   - scratch, otherwise.
//
// An offset outside its range reaches nothing but the variable, or other constant data.
#include <algorithm>
#include <bit>

#include "compiler/nir/lower/formula.h"
#include "compiler/nir/lower/lowerings.h"
#include "compiler/nir/lower/regions.h"
#include "compiler/support/arithmetic.h"

namespace aco::nir {
namespace {

/// Up to here, selecting among constants is quicker than a load.
constexpr uint32_t most_bytes_in_literals = 16;
constexpr uint32_t most_bytes_in_values = 256;
constexpr uint32_t most_bytes_in_table = 1 << 20;
constexpr uint32_t most_bytes_in_all_tables = 16 << 20;
/// What every GPU can give each lane of a wave of 64.
constexpr uint32_t most_scratch_bytes = 127 << 10;
constexpr uint32_t region_alignment = 16;

/// The bytes of a region that only holds constants. Else nothing.
std::span<uint8_t> find_table(const Region& region, Arena& scratch) {
  const auto may_be_constant = [](const LocalAccess* access) { return !access->is_store() || access->is_direct(); };
  if (region.bytes() > most_bytes_in_table || !std::ranges::all_of(region.accesses, may_be_constant)) return {};
  const std::span<uint8_t> table = scratch.make_array<uint8_t>(region.bytes());
  const std::span<bool> is_written = scratch.make_array<bool>(region.bytes());
  for (const LocalAccess* store : region.accesses) {
    for (unsigned component = 0; store->is_store() && component < store->data().components; ++component) {
      const Source scalar = origin_of(Source(store->data()).component(component));
      if (!store->moves(component) || scalar->is(Op::undefined)) continue;
      const std::optional<uint64_t> value = constant_of(scalar);
      if (!value) return {};
      const unsigned size = store->component_bytes();
      for (unsigned byte = 0; byte < size; ++byte) {
        const size_t place = store->start - region.start + component * size + byte;
        const auto content = static_cast<uint8_t>(*value >> 8 * byte);
        if (std::exchange(is_written[place], true) && table[place] != content) return {};
        table[place] = content;
      }
    }
  }
  return table;
}

/// Whether a region is small, and no two accesses may divide a byte's surroundings into different scalars.
bool fits_in_values(const Region& region) {
  if (region.bytes() > most_bytes_in_values) return false;
  struct Owner {
    uint32_t start = 0;
    unsigned bits = 0;
  };
  Owner owners[most_bytes_in_values];
  for (const LocalAccess* access : region.accesses) {
    const unsigned bits = access->data().bits;
    const unsigned size = access->component_bytes();
    for (uint32_t place = 0; place < access->count; ++place) {
      for (unsigned byte = 0; byte < access->data().components * size; ++byte) {
        const uint32_t offset = access->start - region.start + place * access->stride + byte;
        Owner& owner = owners[offset];
        if (owner.bits && (owner.bits != bits || owner.start != offset - byte % size)) return false;
        owner = {offset - byte % size, bits};
      }
    }
  }
  return true;
}

class ArrayLowering {
public:
  explicit ArrayLowering(Transform& transform)
      : transform_(transform),
        regions_(transform.shader, transform.scratch()),
        homes_(transform.scratch()),
        rewriter_(transform.shader) {}

  void run() {
    for (const Region& region : regions_.all())
      if (!find_home(region)) return;
    auto access = regions_.accesses().begin();
    for (Instruction* instruction : transform_.shader.body) {
      rewriter_.visit(*instruction);
      if (access != regions_.accesses().end() && access->instruction == instruction)
        lower(*access++);
      else
        rewriter_.append(*instruction);
    }
    rewriter_.commit();
  }

private:
  enum class Place : uint8_t { Values, Table, Scratch };
  struct Home {
    Place place;
    /// Of the region's first byte.
    uint32_t address = 0;
    std::span<const uint8_t> table = {};
  };

  bool find_home(const Region& region) {
    const bool is_small = fits_in_values(region);
    std::span<const uint8_t> table;
    const bool has_room = transform_.program.constant_data.size() + region.bytes() <= most_bytes_in_all_tables;
    if (has_room && (!is_small || region.bytes() > most_bytes_in_literals))
      table = find_table(region, transform_.scratch());
    if (!table.empty()) {
      homes_.push_back({Place::Table, add_constant_data(table), table});
      return true;
    }
    if (is_small) {
      homes_.push_back({Place::Values});
      return true;
    }
    uint32_t& used = transform_.program.info.scratch_bytes;
    const uint32_t address = round_up(used, region_alignment);
    if (uint64_t{address} + region.bytes() > most_scratch_bytes) {
      transform_.error(*region.accesses.front()->instruction,
                       "with the {} bytes of this variable, each invocation needs more than {} bytes of scratch",
                       region.bytes(), most_scratch_bytes);
      return false;
    }
    used = round_up(address + region.bytes(), 4);
    homes_.push_back({Place::Scratch, address});
    return true;
  }

  uint32_t add_constant_data(std::span<const uint8_t> table) {
    std::vector<uint8_t>& data = transform_.program.constant_data;
    const uint32_t first = transform_.shader.constant_data_offset;
    const uint32_t address = round_up(static_cast<uint32_t>(data.size()) - first, region_alignment);
    data.resize(first + address + round_up(static_cast<uint32_t>(table.size()), 4));
    std::ranges::copy(table, data.begin() + first + address);
    return address;
  }

  void lower(const LocalAccess& access) {
    Instruction& instruction = *access.instruction;
    if (!access.count || (homes_[access.region].place == Place::Values && access.is_direct())) {
      rewriter_.append(instruction);
      return;
    }
    const Home& home = homes_[access.region];
    const uint32_t offset = access.start - regions_.all()[access.region].start;
    switch (home.place) {
    case Place::Values:
      if (access.is_store()) return store_under_conditions(access);
      return rewriter_.replace(instruction, select(access));
    case Place::Table:
      transform_.apply("lower-arrays/table", instruction);
      if (!access.is_store()) rewriter_.replace(instruction, load_from_table(access, home, offset));
      return;
    case Place::Scratch: return move_in_scratch(access, home.address + offset);
    }
  }

  // ---- Values ----

  Instruction& select_between(Instruction& condition, Instruction& if_true, Instruction& if_false) {
    return rewriter_.from_components(if_true, [&](unsigned component) -> Instruction& {
      return rewriter_.alu(Op::bcsel,
                           {condition, Source(if_true).component(component), Source(if_false).component(component)});
    });
  }

  Instruction& load_place(const LocalAccess& access, uint32_t place, Instruction& zero) {
    const Source handle = access.instruction->sources[access.is_store() ? 1 : 0];
    return rewriter_.emit(Op::load_local, {handle, zero}, access.data().bits, access.data().components)
        .set(Index::base, access.start + place * access.stride);
  }

  /// A tree of selects. Where each level can go by one bit of the offset, it needs only one condition.
  Instruction& select(const LocalAccess& load) {
    transform_.apply("lower-arrays/select", *load.instruction);
    const bool goes_by_bits = std::has_single_bit(load.stride) && load.count > 4;
    Instruction& zero = rewriter_.constant(0);
    Instruction* values[most_bytes_in_values];
    for (uint32_t place = 0; place < load.count; ++place)
      values[place] = &load_place(load, place, zero);
    for (uint32_t step = 1; step < load.count; step *= 2) {
      Instruction* is_upper = nullptr;
      if (goes_by_bits)
        is_upper = &rewriter_.compute(Op::ine, {rewriter_.compute(Op::iand, {load.offset(), step * load.stride}), 0});
      for (uint32_t upper = step; upper < load.count; upper += 2 * step) {
        if (!goes_by_bits) is_upper = &rewriter_.compute(Op::uge, {load.offset(), upper * load.stride});
        values[upper - step] = &select_between(*is_upper, *values[upper], *values[upper - step]);
      }
    }
    return *values[0];
  }

  void store_under_conditions(const LocalAccess& store) {
    transform_.apply("lower-arrays/update", *store.instruction);
    Instruction& zero = rewriter_.constant(0);
    for (uint32_t place = 0; place < store.count; ++place) {
      Instruction& old = load_place(store, place, zero);
      Instruction& is_here = rewriter_.compute(Op::ieq, {store.offset(), place * store.stride});
      rewriter_.emit(Op::store_local, {select_between(is_here, store.data(), old), old.sources[0], zero})
          .set(Index::base, old.get(Index::base))
          .set(Index::wrmask, store.instruction->get(Index::wrmask));
    }
  }

  // ---- Memory ----

  static Instruction& set_alignment(Instruction& instruction, const LocalAccess& access, uint32_t address) {
    const uint32_t multiple = 1U << std::countr_zero(region_alignment | (access.is_direct() ? 0 : access.stride));
    return instruction.set(Index::align_mul, multiple).set(Index::align_offset, address % multiple);
  }

  Instruction& emit_load(Op op, const LocalAccess& load, Instruction& offset, uint32_t address) {
    return set_alignment(rewriter_.emit(op, {offset}, 8 * load.component_bytes(), load.data().components), load,
                         address);
  }

  /// Booleans are dwords in memory.
  Instruction& as_loaded(const LocalAccess& load, Instruction& value) {
    if (load.data().bits != 1) return value;
    return rewriter_.from_components(value, [&](unsigned component) -> Instruction& {
      return rewriter_.compute(Op::ine, {Source(value).component(component), 0});
    });
  }

  Instruction& as_stored(Instruction& value) {
    if (value.bits != 1) return value;
    return rewriter_.from_components(value, [&](unsigned component) -> Instruction& {
      return rewriter_.alu(Op::b2i32, {Source(value).component(component)});
    });
  }

  Instruction& load_from_table(const LocalAccess& load, const Home& home, uint32_t offset) {
    if (!load.is_direct()) {
      const uint32_t address = home.address + offset;
      return as_loaded(load, emit_load(Op::load_constant, load, load.offset(), address)
                                 .set(Index::base, address)
                                 .set(Index::range, load.end() - load.start));
    }
    return rewriter_.from_components(load.data(), [&](unsigned component) -> Instruction& {
      const unsigned size = load.component_bytes();
      uint64_t value = 0;
      for (unsigned byte = 0; byte < size; ++byte)
        value |= uint64_t{home.table[offset + component * size + byte]} << 8 * byte;
      return rewriter_.constant(load.data().bits == 1 ? value != 0 : value, load.data().bits);
    });
  }

  void move_in_scratch(const LocalAccess& access, uint32_t address) {
    const Instruction& instruction = *access.instruction;
    transform_.apply("lower-arrays/scratch", instruction);
    Instruction* offset = access.is_direct()
                              ? &rewriter_.constant(address)
                              : &rewriter_.compute(Op::umin, {access.offset(), (access.count - 1) * access.stride});
    if (address && !access.is_direct()) {
      offset = &rewriter_.compute(Op::iadd, {*offset, address});
      offset->marks.set(Mark::NoUnsignedWrap);
    }
    if (!access.is_store())
      return rewriter_.replace(instruction, as_loaded(access, emit_load(Op::load_scratch, access, *offset, address)));
    set_alignment(rewriter_.emit(Op::store_scratch, {as_stored(access.data()), *offset}), access, address)
        .set(Index::wrmask, instruction.get(Index::wrmask));
  }

  Transform& transform_;
  const Regions regions_;
  /// By region.
  ArenaVector<Home> homes_;
  FormulaRewriter rewriter_;
};

}  // namespace

void lower_arrays(Transform& transform) {
  if (!transform.shader.functions.empty()) {
    transform.context.diagnostics.error({transform.shader.functions.front().line},
                                        "'nir-lower-arrays' needs 'nir-inline' to remove the functions first");
    return;
  }
  promote_variables(transform);
  if (!has_variables(transform.shader)) return;
  ArrayLowering(transform).run();
  promote_variables(transform);
}

}  // namespace aco::nir
