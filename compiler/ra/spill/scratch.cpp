#include "compiler/ra/spill/scratch.h"

#include "compiler/analysis/dominators.h"
#include "compiler/ir/descriptors.h"

namespace aco::spill {
namespace {

using enum Opcode;

struct Access {
  unsigned bytes;
  Opcode scratch_load, scratch_store, buffer_load, buffer_store;
};

constexpr Access accesses[] = {
    {1, scratch_load_ubyte, scratch_store_byte, buffer_load_ubyte, buffer_store_byte},
    {2, scratch_load_ushort, scratch_store_short, buffer_load_ushort, buffer_store_short},
    {4, scratch_load_dword, scratch_store_dword, buffer_load_dword, buffer_store_dword},
    {8, scratch_load_dwordx2, scratch_store_dwordx2, buffer_load_dwordx2, buffer_store_dwordx2},
    {12, scratch_load_dwordx3, scratch_store_dwordx3, buffer_load_dwordx3, buffer_store_dwordx3},
    {16, scratch_load_dwordx4, scratch_store_dwordx4, buffer_load_dwordx4, buffer_store_dwordx4},
};

const Access& access_for(unsigned bytes) { return *std::ranges::lower_bound(accesses, bytes, {}, &Access::bytes); }

InstructionList::iterator find_instruction(Block& block, Opcode opcode) {
  return std::ranges::find(block.instructions, opcode, &Instruction::opcode);
}

}  // namespace

ScratchStorage::ScratchStorage(Program& program, Arena& arena)
    : program_(program),
      arena_(arena),
      uses_buffer_(!is_available(scratch_load_dword, program.target.chip())),
      first_byte_(round_up(program.info.scratch_bytes, 4)),
      setups_(arena) {
  const OffsetRange range = offset_range(uses_buffer_ ? Format::Mubuf : Format::Scratch, program.target);
  // gfx9 gets a negative offset from an SGPR wrong.
  lowest_offset_ = program.target.level() == Level::Gfx9 ? 0 : range.lowest;
  stretch_bytes_ = range.highest + 1 - lowest_offset_;
}

void ScratchStorage::enter(const Block& block) {
  if (is_entry(block)) setups_.push_back({block.id, ArenaVector<TempId>(arena_), {}});
}

Instruction& ScratchStorage::access(Builder& builder, Opcode opcode, uint32_t slot, bool is_store) {
  Setup& setup = setups_.back();
  setup.is_used = true;
  const int64_t address = first_byte_ + 4 * int64_t{slot};
  const int64_t stretch = (address - lowest_offset_) / stretch_bytes_;
  Operand base = uses_buffer_ ? Operand::constant(0) : Operand::undefined(rc::s1);
  // Before gfx10.3, a scratch instruction must name some register.
  if (stretch != 0 || (!uses_buffer_ && program_.target.level() < Level::Gfx10_3)) {
    if (stretch >= std::ssize(setup.bases)) setup.bases.resize(stretch + 1);
    if (!setup.bases[stretch]) setup.bases[stretch] = program_.add_temp(rc::s1);
    base = {setup.bases[stretch], rc::s1};
  }
  if (uses_buffer_ && !setup.descriptor) setup.descriptor = program_.add_temp(rc::s4);

  const size_t first = uses_buffer_ ? 1 : 0;
  Instruction& instruction = builder.emit_blank(opcode, is_store ? 0 : 1, first + (is_store ? 3 : 2));
  if (uses_buffer_) instruction.operand(0) = {setup.descriptor, rc::s4};
  instruction.operand(first) = Operand::undefined(rc::v1);
  instruction.operand(first + 1) = base;
  MemoryFields& fields = instruction.memory();
  fields.offset = static_cast<int32_t>(address - stretch * stretch_bytes_);
  fields.flags.set(MemoryFlag::Swizzled, uses_buffer_);
  fields.sync = {Storage::VgprSpill, Semantic::Private};
  return instruction;
}

void ScratchStorage::store(Builder& builder, uint32_t slot, Operand value) {
  const Access& row = access_for(value.bytes());
  access(builder, uses_buffer_ ? row.buffer_store : row.scratch_store, slot, true).operands().back() = value;
}

void ScratchStorage::load(Builder& builder, uint32_t slot, Definition result) {
  const Access& row = access_for(result.bytes());
  access(builder, uses_buffer_ ? row.buffer_load : row.scratch_load, slot, false).definition() = result;
}

void ScratchStorage::finish(uint32_t slot_dwords) {
  if (slot_dwords) program_.info.scratch_bytes = first_byte_ + 4 * slot_dwords;
  for (const Setup& setup : setups_)
    if (setup.is_used) set_up(setup);
}

void ScratchStorage::set_up(const Setup& setup) {
  Block& entry = program_.blocks[setup.entry];
  InstructionList code(arena_);
  Builder builder(program_, code);
  builder.set_line(entry.line);
  const bool is_initialised = program_.target.has(Feature::PresetFlatScratch) ||
                              program_.info.software_stages.has(SoftwareStage::RayTracing) ||
                              find_instruction(entry, p_init_scratch) != entry.instructions.end();
  if (uses_buffer_) {
    // With the wave's offset in the base, that needs no register, and far slots need no addition.
    const Arguments arguments = find_arguments(entry);
    build_scratch_descriptor(builder, {setup.descriptor, rc::s4}, arguments.ring, arguments.wave_offset);
  } else if (!is_initialised) {
    Arguments arguments = find_arguments(entry);
    arguments.wave_offset.set(OperandFlag::LateKill);
    builder.emit(p_init_scratch, {make_value(rc::s2), make_value(rc::s1, reg::scc)},
                 {arguments.ring, arguments.wave_offset});
  }
  // A buffer's scalar offset counts the bytes of all lanes.
  const uint64_t step = stretch_bytes_ * (uses_buffer_ ? program_.target.wave_size() : 1);
  for (size_t stretch = 0; stretch < setup.bases.size(); ++stretch)
    if (const TempId base = setup.bases[stretch])
      builder.emit(p_parallelcopy, {Definition(base, rc::s1)}, {Operand::constant(stretch * step)});

  auto position = find_instruction(entry, p_init_scratch);
  if (position == entry.instructions.end() || uses_buffer_) position = find_instruction(entry, p_startpgm);
  position = position == entry.instructions.end() ? entry.instructions.begin() : position + 1;
  entry.instructions.insert(position, code.begin(), code.end());
}

/// The driver passes the ring in s[0-1], and the hardware puts the wave's offset in the last SGPR argument. A program
/// whose arguments do not look like that gets the offset as one more, and the ring's address from the loader.
ScratchStorage::Arguments ScratchStorage::find_arguments(Block& entry) {
  auto start = find_instruction(entry, p_startpgm);
  if (start == entry.instructions.end())
    start = entry.instructions.insert(entry.instructions.begin(),
                                      &Instruction::create(program_.arena(), p_startpgm, 0, 0, entry.line));
  const std::span<Definition> results = (*start)->definitions();
  Definition* ring = nullptr;
  Definition* last = nullptr;
  for (Definition& result : results) {
    if (!result.has_reg() || result.reg() >= reg::vcc) continue;
    if (result.range() == RegRange{PhysReg::sgpr(0), 8}) ring = &result;
    if (!last || result.reg() > last->reg()) last = &result;
  }
  const auto read = [&](Definition& argument) {
    if (!argument.is_temp()) argument.set_temp(program_.add_temp(argument.reg_class()));
    return Operand(argument.temp(), argument.reg_class());
  };
  if (ring && last->dwords() == 1) return {read(*ring), read(*last)};

  Instruction& longer = Instruction::create(program_.arena(), p_startpgm, results.size() + 1, 0, (*start)->line());
  std::ranges::copy(results, longer.definitions().begin());
  const PhysReg next = last ? last->reg().plus_dwords(static_cast<int>(last->dwords())) : PhysReg::sgpr(0);
  longer.definitions().back() = make_value(rc::s1, next);
  *start = &longer;
  return {Operand::undefined(rc::s2), read(longer.definitions().back())};
}

}  // namespace aco::spill
