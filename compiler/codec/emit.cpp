// Needs the hardware form, with every branch in reach. Leaves the program beside its binary, changed only if a branch
// has gfx10's faulty offset: `layout` avoids that, but Mesa's final IR is printed before its own cure.
//
// One sweep encodes the blocks back to back, which measures them, and notes the words that depend on where blocks lie.
// The blocks are then placed and copied between their padding, and those words are filled in.

#include "compiler/codec/emit.h"

#include <algorithm>

#include "compiler/codec/addresses.h"
#include "compiler/codec/encoder.h"
#include "compiler/codec/offset_bug.h"
#include "compiler/codec/placement.h"
#include "compiler/ir/names.h"

namespace aco {
namespace {

constexpr uint32_t nop_word = signature_of(Encoding::Sopp, Level::Gfx6).prefix;

/// A branch, a `p_load_symbol` or an addition to the program counter. Its last word is incomplete.
struct Fixup {
  const Instruction* instruction;
  CodePosition end;
  std::optional<AddressUse> address;
};

class Emitter {
public:
  Emitter(Program& program, PassContext& context)
      : program_(program),
        binary_(program.binary),
        diagnostics_(context.diagnostics),
        scratch_(context.scratch),
        lengths_(scratch_, program.blocks.size()),
        fixups_(scratch_),
        block_numbers_(program, scratch_) {}

  void run() {
    const unsigned earlier_errors = diagnostics_.error_count();
    binary_ = {};
    const uint32_t* code = encode_blocks();
    if (diagnostics_.error_count() != earlier_errors) return;
    lay_out(code);
    for (const Fixup& fixup : fixups_) {
      if (fixup.address)
        fill_in_address(fixup);
      else if (fixup.instruction->is_branch())
        fill_in_branch(fixup);
      else
        add_relocation(fixup);
    }
  }

  bool has_offset_3f() const { return has_offset_3f_; }

private:
  const uint32_t* encode_blocks() {
    size_t instructions = 0;
    for (const Block& block : program_.blocks)
      instructions += block.instructions.size();
    const size_t bytes = instructions * Encoder::max_dwords * sizeof(uint32_t);
    auto* code = static_cast<uint32_t*>(scratch_.allocate(bytes, alignof(uint32_t)));

    Encoder encoder(program_.target, diagnostics_, code);
    AddressTracker tracker(program_, scratch_);
    fixups_.reserve(program_.blocks.size());
    for (const Block& block : program_.blocks) {
      const uint32_t* start = encoder.next();
      for (const Instruction* instruction : block.instructions) {
        if (!instruction->is_pseudo() || !encodes_to_nothing(*instruction)) encoder.encode(*instruction);
        // Only SALU instructions have fixups, but any can overwrite a counter.
        if (!instruction->is_salu() && !tracker.has_counters()) continue;
        const CodePosition end{block.id, static_cast<uint32_t>(encoder.next() - start)};
        const std::optional<AddressUse> address = tracker.visit(*instruction, end);
        if (address || instruction->is_branch() || instruction->is(Opcode::p_load_symbol))
          fixups_.push_back({instruction, end, address});
      }
      lengths_[block.id] = encoder.next() - start;
    }
    return code;
  }

  void lay_out(const uint32_t* code) {
    const Placement placement = place_blocks(program_, lengths_, scratch_);
    const std::vector<uint8_t>& data = program_.constant_data;
    std::vector<uint32_t>& words = binary_.words;
    const size_t data_start = placement.dwords + code_end_count;
    const size_t total = data_start + (data.size() + 3) / 4;
    words.reserve(total);
    binary_.block_offsets.reserve(program_.blocks.size());
    for (const Block& block : program_.blocks) {
      words.resize(placement.offsets[block.id], nop_word);
      words.insert(words.end(), code, code + lengths_[block.id]);
      code += lengths_[block.id];
      binary_.block_offsets.push_back(4 * placement.offsets[block.id]);
    }
    binary_.code_bytes = 4 * placement.dwords;
    words.resize(data_start, code_end_word);
    words.resize(total);
    for (size_t i = 0; i < data.size(); ++i)
      words[data_start + i / 4] |= uint32_t{data[i]} << (i % 4 * 8);
  }

  uint32_t byte_offset(CodePosition position) const {
    return binary_.block_offsets[position.block] + 4 * position.dwords;
  }
  uint32_t& last_word(const Fixup& fixup) { return binary_.words[byte_offset(fixup.end) / 4 - 1]; }

  template <typename... Args>
  void fail(const Fixup& fixup, fmt::format_string<Args...> text, const Args&... args) {
    diagnostics_.report(Severity::Error, fixup.instruction->location(), text, fmt::make_format_args(args...))
        .at(std::string(fixup.instruction->name()));
  }

  void fill_in_branch(const Fixup& fixup) {
    const BlockId target = fixup.instruction->branch().targets[0];
    if (!target) return fail(fixup, "this branch has no target");
    const int64_t distance = (int64_t{binary_.block_offsets[target]} - byte_offset(fixup.end)) / 4;
    if (distance < INT16_MIN || distance > INT16_MAX)
      return fail(fixup, "{} is {} dwords away, out of a branch's reach; run the `layout` pass",
                  spell(program_.blocks[target]), distance);
    has_offset_3f_ |= distance == 0x3f;
    last_word(fixup) |= static_cast<uint16_t>(distance);
  }

  void fill_in_address(const Fixup& fixup) {
    const AddressUse& use = *fixup.address;
    if (!fixup.instruction->operands().back().is_constant()) return fail(fixup, "the last operand must be a constant");
    if (!use.counter.block)
      return fail(fixup, "no getpc comes before this addition to {}",
                  spell(RegRange{added_register(*fixup.instruction), 4}));
    uint32_t target = 0;
    if (use.kind == AddressUse::Kind::ConstantData) {
      if (use.target > program_.constant_data.size())
        return fail(fixup, "offset {} is beyond the {} bytes of constant data", use.target,
                    program_.constant_data.size());
      target = binary_.code_bytes + 4 * code_end_count + use.target;
    } else {
      const BlockId block = block_numbers_.find(use.target);
      if (!block) return fail(fixup, "there is no block BB{}", use.target);
      target = binary_.block_offsets[block];
    }
    last_word(fixup) = target - byte_offset(use.counter);
  }

  void add_relocation(const Fixup& fixup) {
    const Operand symbol = fixup.instruction->operand(0);
    if (!symbol.is_constant()) return fail(fixup, "a symbol's number must be a constant");
    binary_.relocations.push_back({byte_offset(fixup.end) - 4, symbol.bits()});
  }

  const Program& program_;
  Binary& binary_;
  Diagnostics& diagnostics_;
  Arena& scratch_;
  IdTable<BlockId, uint32_t> lengths_;
  ArenaVector<Fixup> fixups_;
  BlockNumbers block_numbers_;
  bool has_offset_3f_ = false;
};

}  // namespace

bool encodes_to_nothing(const Instruction& instruction) {
  switch (instruction.opcode()) {
  case Opcode::p_unit_test:
  case Opcode::p_debug_info:
  case Opcode::p_startpgm:
  case Opcode::p_logical_start:
  case Opcode::p_logical_end:
  case Opcode::p_end_with_regs:
  case Opcode::p_barrier: return true;
  default: return false;
  }
}

void emit_binary(Program& program, PassContext& context) {
  Emitter emitter(program, context);
  emitter.run();
  if (!emitter.has_offset_3f() || !program.target.has(Feature::BranchOffset3fBug) || context.diagnostics.has_errors())
    return;
  avoid_offset_3f(program, BranchMap(program, context.scratch), context.scratch);
  Emitter(program, context).run();
}

}  // namespace aco
