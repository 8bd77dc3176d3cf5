// One sweep decodes the instructions back to back. Additions to the program counter then become references to the
// constant data or to code, and blocks start wherever something leads and after every branch.
//
// Padding stays, as the `s_nop`s that it is. The blocks get no kinds, by which `emit` knows to add none.

#include "compiler/codec/machine_code.h"

#include <algorithm>
#include <array>

#include "compiler/codec/decoder.h"
#include "compiler/codec/emit.h"

namespace aco {
namespace {

bool starts_with_end_marker(std::span<const uint32_t> words) {
  return words.size() >= code_end_count &&
         std::ranges::all_of(words.first(code_end_count), [](uint32_t word) { return word == code_end_word; });
}

/// The stage that an instruction gives away, where the container names none.
void infer_stage(const Instruction& instruction, ShaderInfo& info) {
  const bool exports = instruction.format() == Format::Export;
  const bool interpolates = instruction.format() == Format::Vintrp || instruction.is(Opcode::lds_param_load);
  if (!exports && !interpolates) return;
  const unsigned target = exports ? instruction.exported().target : export_target::mrt0;
  if (target <= export_target::null) {
    info.software_stages = SoftwareStage::Fragment;
    info.hardware_stage = HardwareStage::Pixel;
  } else if (target <= export_target::primitive && info.hardware_stage != HardwareStage::NextGenGeometry) {
    info.software_stages = SoftwareStage::Vertex;
    info.hardware_stage = target == export_target::primitive ? HardwareStage::NextGenGeometry : HardwareStage::Vertex;
  }
}

class ProgramDecoder {
public:
  ProgramDecoder(const MachineCode& code, Program& program, Diagnostics& diagnostics)
      : code_(code), program_(program), diagnostics_(diagnostics) {}

  bool run() {
    if (!sweep()) return false;
    take_constant_data();
    if (!find_block_starts() || !resolve_addresses() || !resolve_symbols()) return false;
    build_blocks();
    return link_blocks();
  }

private:
  struct Item {
    Instruction* instruction;
    /// In dwords, as are all places here.
    uint32_t start;
    uint32_t end;
    /// Where it branches to, or the code whose address it computes.
    std::optional<int64_t> target;
  };

  uint32_t line_of(size_t word) const {
    if (code_.lines.empty()) return line_for_offset(code_.file_offset + 4 * word);
    return code_.lines[std::min(word, code_.lines.size() - 1)];
  }

  bool fail(size_t word, std::string_view message) {
    diagnostics_.error({line_of(word)}, "{}", message);
    return false;
  }

  bool sweep() {
    Decoder decoder(program_.target, program_.arena());
    for (std::span<const uint32_t> rest = code_.words; !rest.empty();) {
      has_end_marker_ = starts_with_end_marker(rest);
      if (has_end_marker_) break;
      if (rest.size() < code_end_count && std::ranges::count(rest, code_end_word) == std::ssize(rest) &&
          !code_.is_whole)
        return fail(length_, "the code is cut off inside the five s_code_end words that end it");
      const Decoder::Decoded decoded = decoder.decode(rest, line_of(length_));
      if (!decoded.instruction) return fail(length_, decoded.error);
      Item& item = items_.emplace_back(Item{decoded.instruction, length_, length_ + decoded.dwords, {}});
      if (item.instruction->is_branch()) item.target = int64_t{item.end} + decoded.distance;
      if (!code_.has_stage) infer_stage(*item.instruction, program_.info);
      length_ = item.end;
      rest = rest.subspan(decoded.dwords);
    }
    return true;
  }

  void take_constant_data() {
    program_.constant_data = code_.data;
    data_distance_ = code_.data_distance;
    if (!has_end_marker_ || !code_.data.empty()) return;
    data_distance_ = int64_t{4} * (length_ + code_end_count);
    for (const uint32_t word : std::span(code_.words).subspan(length_ + code_end_count))
      for (unsigned byte = 0; byte < 4; ++byte)
        program_.constant_data.push_back(static_cast<uint8_t>(word >> 8 * byte));
  }

  bool is_boundary(int64_t place) const {
    return place == length_ ||
           std::ranges::binary_search(items_, place, {}, [](const Item& item) -> int64_t { return item.start; });
  }

  bool find_block_starts() {
    starts_block_.resize(length_ + 1);
    for (const Item& item : items_) {
      if ((item.target || item.instruction->has(Trait::Terminator)) && item.end < length_)
        starts_block_[item.end] = true;
      if (!item.target) continue;
      if (!is_boundary(*item.target)) {
        const bool is_inside = *item.target >= 0 && *item.target < length_;
        return fail(item.start, fmt::format("{} leads to byte {:#x} of the code, which is {}", item.instruction->name(),
                                            4 * *item.target, is_inside ? "inside an instruction" : "outside it"));
      }
      starts_block_[*item.target] = true;
    }
    return true;
  }

  // ---- Addresses ----

  static int64_t address_of(const Item& addition, const Item& counter) {
    return int64_t{4} * counter.end + static_cast<int32_t>(addition.instruction->operand(1).bits());
  }

  bool resolve_addresses() {
    if (code_.has_unknown_padding) find_start_of_data();
    return for_each_address([&](Item& addition, const Item& counter, bool is_in_one_block) {
      return resolve_address(addition, counter, is_in_one_block);
    });
  }

  void find_start_of_data() {
    std::optional<int64_t> lowest;
    for_each_address([&](const Item& addition, const Item& counter, bool) {
      const int64_t address = address_of(addition, counter);
      if (address >= int64_t{4} * length_) lowest = std::min(address, lowest.value_or(address));
      return true;
    });
    data_distance_ = lowest.value_or(data_distance_);
  }

  /// Pairs each addition with its getpc, as addresses.h does on the way out. Stops when `visit` returns false.
  template <typename Visitor>
  bool for_each_address(Visitor visit) {
    std::array<const Item*, constant_code::zero> counters{};
    uint32_t block_start = 0;
    for (Item& item : items_) {
      const Instruction& instruction = *item.instruction;
      if (starts_block_[item.start]) block_start = item.start;
      if (instruction.is(Opcode::s_add_u32) && instruction.operand(1).is_literal()) {
        const unsigned source = instruction.operand(0).reg().index();
        const Item* counter = source < counters.size() ? counters[source] : nullptr;
        if (counter && !visit(item, *counter, counter->start >= block_start)) return false;
      }
      for (const Definition result : instruction.definitions())
        for (unsigned i = result.reg().index(); i < result.reg().index() + result.dwords() && i < counters.size(); ++i)
          counters[i] = nullptr;
      if (instruction.is(Opcode::s_getpc_b64)) counters[instruction.definition().reg().index()] = &item;
    }
    return true;
  }

  bool resolve_address(Item& addition, const Item& counter, bool is_in_one_block) {
    Instruction& instruction = *addition.instruction;
    Operand& literal = instruction.operand(1);
    const int64_t address = address_of(addition, counter);
    const int64_t offset = address - data_distance_;
    const int64_t data_bytes = std::ssize(program_.constant_data);
    if (data_bytes > 0 && offset >= 0 && offset <= data_bytes) {
      if (data_distance_ < 0) drop_borrow(addition);
      literal = Operand::literal(static_cast<uint32_t>(offset));
      if (!is_in_one_block || offset == data_bytes) instruction.set_opcode(Opcode::p_constaddr_addlo);
    } else if (address % 4 == 0 && address / 4 < length_ && is_boundary(address / 4)) {
      addition.target = address / 4;
      starts_block_[address / 4] = true;
      instruction.set_opcode(Opcode::p_resumeaddr_addlo);
    } else if (literal.bits() < data_bytes) {
      return fail(addition.start, "this address is neither that of an instruction nor in the constant data");
    }
    return true;
  }

  /// A linker puts the data before the code, and the high dword then adds -1. In the IR, the data follows the code.
  void drop_borrow(const Item& addition) {
    for (const Item& item : std::span(items_).subspan(&addition - items_.data())) {
      if (!item.instruction->is(Opcode::s_addc_u32)) continue;
      if (item.instruction->operand(1).is_constant(UINT32_MAX)) item.instruction->operand(1) = Operand::literal(0);
      return;
    }
  }

  bool resolve_symbols() {
    for (const Relocation& relocation : code_.relocations) {
      const auto item = std::ranges::lower_bound(items_, relocation.offset / 4 + 1, {}, &Item::end);
      if (item == items_.end() || !item->instruction->is(Opcode::s_mov_b32) || 4 * item->start + 4 != relocation.offset)
        return fail(relocation.offset / 4, "a symbol can only be the literal of an s_mov_b32");
      item->instruction->set_opcode(Opcode::p_load_symbol);
      item->instruction->operand(0) = Operand::constant(relocation.symbol);
    }
    return true;
  }

  // ---- Blocks ----

  void build_blocks() {
    blocks_at_.resize(length_ + 1);
    // Nothing may branch to the entry, so a loop at the very start gets an empty block before it.
    program_.add_block().line = line_of(0);
    const auto reach = [&](uint32_t place) {
      if (!starts_block_[place]) return;
      Block& block = program_.add_block();
      block.line = line_of(place);
      blocks_at_[place] = block.id;
    };
    for (const Item& item : items_) {
      reach(item.start);
      program_.blocks.back().instructions.push_back(item.instruction);
    }
    reach(length_);
    for (const Item& item : items_) {
      if (!item.target) continue;
      const BlockId target = blocks_at_[*item.target];
      if (item.instruction->is_branch())
        item.instruction->branch().targets[0] = target;
      else
        item.instruction->operand(1) = Operand::constant(program_.blocks[target].number);
    }
  }

  /// A lane takes every edge.
  bool link_blocks() {
    for (Block& block : program_.blocks) {
      const auto add_edge = [&](BlockId to) {
        program_.blocks[to].linear_preds.push_back(block.id);
        program_.blocks[to].logical_preds.push_back(block.id);
      };
      const Instruction* last = block.instructions.empty() ? nullptr : block.instructions.back();
      const BlockId target = last && last->is_branch() ? last->branch().targets[0] : BlockId();
      const BlockId next(block.id.index() + 1);
      if (target) add_edge(target);
      if ((last && last->has(Trait::Terminator)) || next == target) continue;
      if (next != program_.blocks.next_id())
        add_edge(next);
      else if (has_end_marker_ || code_.is_whole)
        block.kind = BlockKind::EndWithRegs;
      else
        return fail(length_, "the code is cut off here, before the end of the program");
    }
    program_.link_successors();
    return true;
  }

  const MachineCode& code_;
  Program& program_;
  Diagnostics& diagnostics_;
  std::vector<Item> items_;
  uint32_t length_ = 0;
  bool has_end_marker_ = false;
  int64_t data_distance_ = 0;
  std::vector<bool> starts_block_;
  std::vector<BlockId> blocks_at_;
};

/// What an instruction that was decoded as wave32 shows of the wave size.
struct WaveEvidence {
  bool of_wave32 = false;
  bool of_wave64 = false;

  /// Wave64 code also names the halves of exec, but then both.
  void notice(const Instruction& instruction) {
    of_wave32 |= instruction.format() == Format::Vopd;
    const auto look = [&](Operand value, bool is_mask) {
      if (!value.is_sgpr()) return;
      of_wave32 |= is_mask ? value.reg().index() % 2 && value.reg() != reg::null : value.reg() == reg::exec;
      of_wave64 |= value.range().overlaps({reg::exec_hi, 4});
    };
    const auto is_mask = [](std::span<const Slot> slots, size_t i) {
      return i < slots.size() && slots[i].type == ValueType::LaneMask;
    };
    for (size_t i = 0; i < instruction.operands().size(); ++i)
      look(instruction.operand(i), is_mask(instruction.info().operands(), i));
    for (size_t i = 0; i < instruction.definitions().size(); ++i)
      look(Operand(instruction.definition(i)), is_mask(instruction.info().definitions(), i));
  }
};

}  // namespace

std::optional<MachineCode> read_raw_code(std::string_view bytes, Diagnostics& diagnostics) {
  if (bytes.size() % 4) {
    diagnostics.error({line_for_offset(bytes.size() / 4 * 4)}, "the file is cut off inside a word");
    return std::nullopt;
  }
  MachineCode code;
  code.words.resize(bytes.size() / 4);
  for (size_t i = 0; i < bytes.size(); ++i)
    code.words[i / 4] |= uint32_t{static_cast<uint8_t>(bytes[i])} << (i % 4 * 8);
  return code;
}

std::optional<unsigned> infer_wave_size(const MachineCode& code, const Chip& chip) {
  if (!chip.has(Feature::Wave32)) return 64;
  Arena arena;
  Decoder decoder(Target(chip, 32), arena);
  WaveEvidence evidence;
  for (std::span<const uint32_t> rest = code.words; !rest.empty() && !starts_with_end_marker(rest);) {
    const Decoder::Decoded decoded = decoder.decode(rest, 0);
    if (!decoded.instruction) break;
    evidence.notice(*decoded.instruction);
    if (evidence.of_wave64) return 64;
    rest = rest.subspan(decoded.dwords);
  }
  return evidence.of_wave32 ? std::optional(32U) : std::nullopt;
}

std::optional<Program> decode_program(const MachineCode& code, Target target, Diagnostics& diagnostics) {
  Program program(target);
  program.form = Form::Hardware;
  program.info = code.info.value_or(ShaderInfo());
  program.info.wgp_mode &= target.has(Feature::Wave32);
  if (!ProgramDecoder(code, program, diagnostics).run()) return std::nullopt;
  return program;
}

}  // namespace aco
