// The memory formats and exports.

#include "compiler/codec/image_addresses.h"
#include "compiler/codec/memory_operands.h"
#include "compiler/ir/constraints.h"
#include "printer/asm_line.h"

namespace aco {
namespace {

using enum MemoryFlag;

// ---- Cache policy ----

/// By gfx12's TH field. LLVM cannot spell those with no name.
constexpr std::string_view load_hints[] = {"", "NT", "HT", "LU", "NT_RT", "RT_NT", "NT_HT", ""};
constexpr std::string_view store_hints[] = {"", "NT", "HT", "WB", "NT_RT", "RT_NT", "NT_HT", "NT_WB"};
constexpr std::string_view atomic_hints[] = {"", "RETURN", "NT", "NT_RETURN", "CASCADE_RT", "", "CASCADE_NT", ""};

void print_temporal_hint(AsmLine& line, const Instruction& instruction) {
  const MemoryFields& memory = instruction.memory();
  const unsigned hint = memory.temporal_hint;
  const bool is_atomic = instruction.has(Trait::Atomic);
  const bool stores = instruction.has(Trait::Store);
  std::string_view name = (is_atomic ? atomic_hints : stores ? store_hints : load_hints)[hint];
  if (hint == 3 && memory.cache_scope == CacheScope::System) name = is_atomic ? "" : "BYPASS";
  const bool cascades_too_near = is_atomic && hint >= 4 && memory.cache_scope < CacheScope::Device;
  if (name.empty() || cascades_too_near) line.give_up();
  line.text(is_atomic ? " th:TH_ATOMIC_" : stores ? " th:TH_STORE_" : " th:TH_LOAD_").text(name);
}

void print_cache_policy(AsmLine& line, const Instruction& instruction) {
  constexpr std::string_view scopes[] = {"", " scope:SCOPE_SE", " scope:SCOPE_DEV", " scope:SCOPE_SYS"};
  const MemoryFields& memory = instruction.memory();
  line.flag("glc", memory.has(Glc));
  line.flag("slc", memory.has(Slc));
  line.flag("dlc", memory.has(Dlc));
  if (memory.temporal_hint) print_temporal_hint(line, instruction);
  line.text(scopes[static_cast<unsigned>(memory.cache_scope)]);
  if (memory.has(Nv)) {
    line.flag("nv");
    line.give_up();
  }
}

// ---- Scalar memory and the data share ----

void print_smem(AsmLine& line, const Instruction& instruction) {
  const SmemOperands operands = smem_operands(instruction);
  const auto print_constant = [&] {
    const int64_t bytes = static_cast<int32_t>(operands.constant_offset.bits());
    if (line.level() <= Level::Gfx7)
      line.hex(operands.constant_offset.bits() / 4);
    else
      line.text(bytes < 0 ? "-" : "").hex(bytes < 0 ? -bytes : bytes);
  };
  const bool has_register = operands.register_offset.is_value();
  const bool has_constant = operands.constant_offset.is_constant();

  const bool prefetches = line.level() >= Level::Gfx12 && operands.data.is_constant() &&
                          !instruction.is(Opcode::s_atc_probe) && !instruction.is(Opcode::s_atc_probe_buffer);
  if (prefetches) {
    if (operands.base.is_value()) line.next().value(operands.base);
    line.next().number(has_constant ? static_cast<int32_t>(operands.constant_offset.bits()) : 0);
    line.next().registers(has_register ? operands.register_offset.reg() : reg::null, 1);
    line.next().number(operands.data.bits());
    return;
  }
  if (operands.data.is_constant()) line.next().number(operands.data.bits());
  if (operands.data.is_value()) line.next().value(operands.data);
  if (operands.base.is_value()) line.next().value(operands.base);
  if (has_register) line.next().value(operands.register_offset);
  if (has_constant) {
    has_register ? line.text(" offset:") : line.next();
    print_constant();
  }
  print_cache_policy(line, instruction);
}

void print_ds(AsmLine& line, const Instruction& instruction) {
  const MemoryFields& memory = instruction.memory();
  const DsOperands operands = ds_operands(instruction);
  if (!instruction.definitions().empty()) {
    // These always write a pair, though only some of their counters need it.
    const bool is_counter = instruction.is(Opcode::ds_add_gs_reg_rtn) || instruction.is(Opcode::ds_sub_gs_reg_rtn);
    line.next().value(instruction.definition(), is_counter ? ValueType::I64 : ValueType::Any);
  }
  if (operands.count > 0 && !ignores_ds_address(instruction)) line.next().vgprs(operands.address, 1);
  for (unsigned i = 0; i + 1 < operands.count; ++i)
    line.next().vgprs(operands.data[i], operands.data[i].dwords());
  if (has_two_offsets(instruction.opcode())) {
    line.setting("offset0", memory.offset);
    line.setting("offset1", memory.offset1);
  } else {
    line.setting("offset", memory.offset | memory.offset1 << 8);
  }
  line.flag("gds", memory.has(Gds));
}

// ---- Buffers ----

void print_buffer_format(AsmLine& line, const MemoryFields& memory) {
  constexpr std::string_view data_formats[] = {
      "INVALID",    "8",          "16",      "8_8",   "32",          "16_16",    "10_11_11",    "11_11_10",
      "10_10_10_2", "2_10_10_10", "8_8_8_8", "32_32", "16_16_16_16", "32_32_32", "32_32_32_32", "RESERVED_15"};
  constexpr std::string_view number_formats[] = {"UNORM", "SNORM", "USCALED",    "SSCALED",
                                                 "UINT",  "SINT",  "RESERVED_6", "FLOAT"};
  const std::string_view data = data_formats[memory.data_format];
  const bool is_opengl_snorm = memory.number_format == 6 && line.level() <= Level::Gfx7;
  const std::string_view number = is_opengl_snorm ? "SNORM_OGL" : number_formats[memory.number_format];
  if (line.level() < Level::Gfx10)
    line.text(" format:[BUF_DATA_FORMAT_").text(data).text(",BUF_NUM_FORMAT_").text(number).text("]");
  else if (memory.data_format == 0)
    line.text(" format:[BUF_FMT_INVALID]");
  else
    line.text(" format:[BUF_FMT_").text(data).text("_").text(number).text("]");
}

void print_buffer_access(AsmLine& line, const Instruction& instruction) {
  const MemoryFields& memory = instruction.memory();
  if (instruction.operands().empty()) return;
  const Operand data = vmem_data(instruction);
  if (!memory.has(Lds)) line.next().vgprs(data, data.dwords());
  const unsigned address_dwords = memory.has(Addr64) ? 2 : memory.has(Offen) + memory.has(Idxen);
  if (address_dwords)
    line.next().vgprs(instruction.operand(1), address_dwords);
  else if (!instruction.is(Opcode::buffer_store_lds_dword))
    line.next().text("off");
  line.next().value(instruction.operand(0));
  if (line.level() >= Level::Gfx12 && !instruction.operand(2).is_value())
    line.next().text("null");
  else
    line.next().value(instruction.operand(2), ValueType::I32);
  if (instruction.format() == Format::Mtbuf) print_buffer_format(line, memory);
  line.flag("idxen", memory.has(Idxen));
  line.flag("offen", memory.has(Offen));
  line.flag("addr64", memory.has(Addr64));
  line.setting("offset", memory.offset);
  print_cache_policy(line, instruction);
  line.flag("lds", memory.has(Lds));
  line.flag("tfe", memory.has(Tfe));
  if (memory.has(Tfe) && (instruction.format() == Format::Mtbuf || !instruction.has(Trait::Load))) line.give_up();
}

// ---- Flat, global and scratch ----

void print_flat_access(AsmLine& line, const Instruction& instruction) {
  const auto operands = instruction.operands();
  if (!instruction.definitions().empty()) line.next().value(instruction.definition());
  if (!operands.empty()) {
    const bool has_address =
        !instruction.is(Opcode::global_load_dword_addtid) && !instruction.is(Opcode::global_store_dword_addtid);
    if (has_address) line.next().value_or_off(operands[0]);
    if (operands.size() > 2 && !instruction.has(Trait::Load)) line.next().vgprs(operands[2], operands[2].dwords());
    if (instruction.format() != Format::Flat) line.next().value_or_off(operands.size() > 1 ? operands[1] : Operand());
  }
  line.setting("offset", instruction.memory().offset);
  print_cache_policy(line, instruction);
  line.flag("lds", instruction.memory().has(Lds));
}

// ---- Images ----

void print_image_addresses(AsmLine& line, const Instruction& instruction) {
  const ImageAddresses addresses = image_addresses(instruction, line.target()).value_or(ImageAddresses());
  const auto ranges = addresses.ranges();
  line.next().text(ranges.size() > 1 ? "[" : "");
  for (const RegRange& range : ranges) {
    // LLVM has no tuples of 13 to 15 registers.
    const unsigned dwords = range.dwords() > 12 ? 16 : range.dwords();
    line.text(&range == ranges.data() ? "" : ", ").registers(range.first, dwords);
  }
  line.text(ranges.size() > 1 ? "]" : "");
}

void print_image_access(AsmLine& line, const Instruction& instruction) {
  constexpr std::string_view dimensions[] = {"1D",       "2D",       "3D",      "CUBE",
                                             "1D_ARRAY", "2D_ARRAY", "2D_MSAA", "2D_MSAA_ARRAY"};
  const MemoryFields& memory = instruction.memory();
  // LLVM forgets the status dword that lwe alone adds.
  const bool hides_status = instruction.has(Trait::Load) && memory.has(Lwe) && !memory.has(Tfe);
  line.next().vgprs(vmem_data(instruction), image_data_dwords(instruction, line.target()) - hides_status);
  print_image_addresses(line, instruction);
  if (instruction.has(Trait::Bvh)) {
    line.next().value(instruction.operand(0));
    return line.flag("a16", memory.has(A16));
  }
  line.next().registers(instruction.operand(0).reg(), 8);
  if (!instruction.operand(1).is_undefined()) line.next().value(instruction.operand(1));

  const bool has_dimension = line.level() >= Level::Gfx10;
  line.text(" dmask:").hex(memory.dmask);
  if (has_dimension) line.text(" dim:SQ_RSRC_IMG_").text(dimensions[static_cast<unsigned>(memory.dim)]);
  line.flag("unorm", memory.has(Unrm) && (line.level() < Level::Gfx12 || is_vsample(instruction)));
  print_cache_policy(line, instruction);
  line.flag("r128", memory.has(R128));
  line.flag("a16", memory.has(A16));
  line.flag("tfe", memory.has(Tfe));
  line.flag("lwe", memory.has(Lwe));
  line.flag("da", memory.has(Da) && !has_dimension);
  line.flag("d16", memory.has(D16));
}

// ---- Exports ----

struct ExportTargets {
  std::string_view name;
  uint8_t first;
  uint8_t count;
  LevelRange levels = {};
};

constexpr ExportTargets export_targets[] = {
    {"mrt", export_target::mrt0, 8},
    {"mrtz", export_target::mrtz, 1},
    {"null", export_target::null, 1, {Level::Gfx6, Level::Gfx10_3}},
    {"pos", export_target::pos0, 4, {Level::Gfx6, Level::Gfx9}},
    {"pos", export_target::pos0, 5, {Level::Gfx10, Level::Gfx12}},
    {"prim", export_target::primitive, 1, {Level::Gfx10, Level::Gfx12}},
    {"dual_src_blend", export_target::dual_source0, 2, {Level::Gfx11, Level::Gfx12}},
    {"param", export_target::param0, 32, {Level::Gfx6, Level::Gfx10_3}},
};

void print_export_target(AsmLine& line, unsigned target) {
  for (const ExportTargets& row : export_targets) {
    if (target - row.first >= row.count || !row.levels.contains(line.level())) continue;
    line.flag(row.name);
    if (row.count > 1) line.number(target - row.first);
    return;
  }
  line.text(" target").number(target);
  line.give_up();
}

}  // namespace

void print_export(AsmLine& line, const Instruction& instruction) {
  const ExportFields& exported = instruction.exported();
  line.mnemonic(instruction.opcode());
  print_export_target(line, exported.target);
  for (unsigned channel = 0; channel < 4; ++channel) {
    // A compressed export names each of its two VGPRs twice.
    const Operand operand = instruction.operand(exported.compressed ? channel / 2 : channel);
    if (exported.enabled >> channel & 1)
      line.next().registers(operand.is_undefined() ? PhysReg::vgpr(unused_vgpr) : operand.reg(), 1);
    else
      line.next().text("off");
  }
  // LLVM enables the halves of a compressed VGPR only together.
  if (exported.compressed && (exported.enabled & 0b0101) != (exported.enabled >> 1 & 0b0101)) line.give_up();
  line.flag("done", exported.done);
  line.flag("compr", exported.compressed);
  line.flag("vm", exported.valid_mask && line.level() < Level::Gfx11);
  line.flag("row_en", exports_row(instruction));
}

void print_memory_access(AsmLine& line, const Instruction& instruction) {
  line.mnemonic(instruction.opcode());
  switch (instruction.format()) {
  case Format::Smem: return print_smem(line, instruction);
  case Format::Ds: return print_ds(line, instruction);
  case Format::Mubuf:
  case Format::Mtbuf: return print_buffer_access(line, instruction);
  case Format::Mimg: return print_image_access(line, instruction);
  default: return print_flat_access(line, instruction);
  }
}

}  // namespace aco
