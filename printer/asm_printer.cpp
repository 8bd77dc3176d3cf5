// A whole program in LLVM's syntax: labels, padding, end markers and data around the instructions.

#include "printer/asm_printer.h"

#include <algorithm>

#include "compiler/codec/addresses.h"
#include "compiler/codec/emit.h"
#include "compiler/codec/size.h"
#include "compiler/ir/names.h"
#include "printer/asm_line.h"

namespace aco {
namespace {

class AssemblyPrinter {
public:
  AssemblyPrinter(std::string& text, const Program& program, std::vector<TextRange>* ranges)
      : text_(text),
        ranges_(ranges),
        program_(program),
        binary_(program.binary),
        tracker_(program, scratch_),
        block_numbers_(program, scratch_),
        is_referenced_(scratch_, program.blocks.size()) {}

  void print() {
    find_referenced_blocks();
    text_.append("\t.text\n\t.globl ").append(entry_symbol).append("\n\t.p2align 8\n");
    print_symbol(entry_symbol, "@function");
    for (const Block& block : program_.blocks)
      print_block(block);
    text_.append("\t.size ").append(entry_symbol).append(", .-").append(entry_symbol).append("\n\t.fill ");
    append_number(text_, code_end_count);
    append_hex(text_ += ", 4, ", code_end_word);
    text_ += " ; s_code_end\n";
    print_constant_data();
  }

private:
  void find_referenced_blocks() {
    for (const Block& block : program_.blocks) {
      for (const Instruction* instruction : block.instructions) {
        if (instruction->is_branch()) is_referenced_[instruction->branch().targets[0]] = true;
        if (instruction->is(Opcode::p_resumeaddr_addlo))
          is_referenced_[block_numbers_.find(instruction->operands().back().bits())] = true;
        refers_to_data_ |= instruction->is(Opcode::p_constaddr_addlo);
      }
    }
  }

  void print_symbol(std::string_view name, std::string_view type) {
    text_.append("\t.type ").append(name).append(",").append(type).append("\n").append(name).append(":\n");
  }

  /// A hand-written name gets a prefix only where LLVM would take it for something else.
  void print_label(const Block& block) {
    const std::string_view name = block.name;
    if (name == entry_symbol || name == constant_data_symbol || name.starts_with("symbol_") || is_register_name(name))
      text_ += ".L_";
    append_name(text_, block);
  }

  /// The end of a getpc is named for its offset.
  void print_counter_label(CodePosition position) {
    append_number(text_ += ".Lpc", binary_.block_offsets[position.block] + 4 * position.dwords);
  }

  void print_block(const Block& block) {
    const uint32_t start = binary_.block_offsets[block.id] / 4;
    for (; offset_ < start; ++offset_)
      text_ += "\ts_nop 0\n";
    if (is_referenced_[block.id] || !block.name.empty()) {
      print_label(block);
      text_ += ":\n";
    }
    for (const Instruction* instruction : block.instructions) {
      const unsigned dwords = encoded_dwords(*instruction, program_.target);
      const CodePosition end{block.id, offset_ + dwords - start};
      const std::optional<AddressUse> address = tracker_.visit(*instruction, end);
      const size_t text_start = text_.size();
      if (instruction->is_pseudo())
        print_comment(*instruction);
      else
        print_instruction(*instruction, address, std::span(binary_.words).subspan(offset_, dwords));
      if (ranges_) ranges_->push_back({text_start, text_.size()});
      if (takes_program_counter(instruction->opcode())) {
        print_counter_label(end);
        text_ += ":\n";
      }
      offset_ += dwords;
    }
  }

  void print_comment(const Instruction& instruction) {
    if (!instruction.is(Opcode::p_unit_test) && !instruction.is(Opcode::p_debug_info)) return;
    text_ += "\t;";
    AsmLine results(text_, program_.target);
    for (const Definition& result : instruction.definitions())
      results.next().value(result);
    text_.append(instruction.definitions().empty() ? " " : " = ").append(instruction.name());
    AsmLine operands(text_, program_.target);
    for (const Operand& operand : instruction.operands())
      operand.is_undefined() ? operands.next().text("undef") : operands.next().value(operand);
    text_ += '\n';
  }

  void print_instruction(const Instruction& instruction, const std::optional<AddressUse>& address,
                         std::span<const uint32_t> words) {
    text_ += '\t';
    const size_t start = text_.size();
    AsmLine line(text_, program_.target);
    if (address)
      print_address(line, instruction, *address);
    else if (instruction.is_salu())
      print_salu(line, instruction);
    else if (instruction.is_valu())
      print_valu(line, instruction);
    else if (instruction.has_attribute())
      print_attribute_access(line, instruction);
    else if (instruction.is_memory())
      print_memory_access(line, instruction);
    else
      print_export(line, instruction);

    if (instruction.is_branch()) {
      line.next();
      print_label(program_.blocks[instruction.branch().targets[0]]);
    } else if (instruction.is(Opcode::p_load_symbol)) {
      line.next().text(symbol_name(instruction.operand(0).bits())).text("@abs32@lo");
    }
    if (!line.is_assemblable()) text_.insert(start, data_directive(words) + " ; ");
    text_ += '\n';
  }

  void print_address(AsmLine& line, const Instruction& instruction, const AddressUse& address) {
    line.mnemonic(instruction.opcode());
    line.next().value(instruction.definition(), ValueType::I32);
    line.next().registers(added_register(instruction), 1).next();
    if (address.kind == AddressUse::Kind::Block) {
      print_label(program_.blocks[block_numbers_.find(address.target)]);
    } else {
      line.text(constant_data_symbol);
      if (address.target) line.text("+").number(address.target);
    }
    line.text("-");
    print_counter_label(address.counter);
  }

  static std::string data_directive(std::span<const uint32_t> words) {
    std::string text = ".long";
    for (const uint32_t& word : words)
      append_hex(text += &word == words.data() ? " " : ", ", word, 8);
    return text;
  }

  void print_constant_data() {
    constexpr size_t words_per_line = 8;
    if (program_.constant_data.empty() && !refers_to_data_) return;
    print_symbol(constant_data_symbol, "@object");
    const auto words = std::span(binary_.words).subspan(offset_ + code_end_count);
    for (size_t i = 0; i < words.size(); i += words_per_line)
      text_.append("\t").append(data_directive(words.subspan(i, std::min(words_per_line, words.size() - i)))) += '\n';
    text_.append("\t.size ").append(constant_data_symbol).append(", ");
    append_number(text_, static_cast<int64_t>(program_.constant_data.size()));
    text_ += '\n';
  }

  std::string& text_;
  std::vector<TextRange>* ranges_;
  const Program& program_;
  const Binary& binary_;
  Arena scratch_;
  AddressTracker tracker_;
  BlockNumbers block_numbers_;
  IdTable<BlockId, bool> is_referenced_;
  bool refers_to_data_ = false;
  uint32_t offset_ = 0;  // In dwords.
};

}  // namespace

void print_assembly(std::string& text, const Program& program, std::vector<TextRange>* ranges) {
  AssemblyPrinter(text, program, ranges).print();
}

}  // namespace aco
