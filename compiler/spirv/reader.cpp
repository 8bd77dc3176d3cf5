#define SPV_ENABLE_UTILITY_CODE
#include "compiler/spirv/reader.h"

#include <algorithm>

#include <spirv-tools/libspirv.hpp>

namespace aco::spirv {
namespace {

using enum spv::Op;

constexpr size_t header_words = 5;
/// SPIR-V's own limit.
constexpr uint32_t max_ids = 1 << 22;

bool ends_block(spv::Op opcode) {
  switch (opcode) {
  case OpBranch:
  case OpBranchConditional:
  case OpSwitch:
  case OpReturn:
  case OpReturnValue:
  case OpKill:
  case OpTerminateInvocation:
  case OpUnreachable: return true;
  default: return false;
  }
}

/// Null once the block has ended.
BasicBlock* add_to_block(BasicBlock& block, const Instruction& instruction) {
  if (ends_block(instruction.opcode())) {
    block.terminator = instruction;
    return nullptr;
  }
  if (instruction.is(OpSelectionMerge) || instruction.is(OpLoopMerge))
    block.merge = instruction;
  else
    (instruction.is(OpPhi) ? block.phis : block.body).push_back(instruction);
  return &block;
}

}  // namespace

std::string Instruction::name() const { return fmt::format("Op{}", spvOpcodeString(words[0] & spv::OpCodeMask)); }

std::string Instruction::spell_operand() const {
  std::vector<uint32_t> alone = {spv::MagicNumber, spv::Version, 0, max_ids, 0};
  alone.insert(alone.end(), words.begin(), words.end());
  std::string text;
  if (!spvtools::SpirvTools(SPV_ENV_UNIVERSAL_1_6).Disassemble(alone, &text, SPV_BINARY_TO_TEXT_OPTION_NO_HEADER))
    return std::to_string(words.back());
  text.erase(text.find_last_not_of('\n') + 1);
  return text.substr(text.rfind(' ') + 1);
}

uint32_t Instruction::operator[](size_t position) const {
  if (position >= size()) refuse("{} has too few operands", name());
  return words[position];
}

std::string Instruction::string_at(size_t position) const {
  std::string text;
  for (size_t byte = 0;; ++byte) {
    const auto character = static_cast<char>((*this)[position + byte / 4] >> byte % 4 * 8);
    if (character == 0) return text;
    text += character;
  }
}

const BasicBlock& Function::block(uint32_t label) const {
  const auto found = blocks.find(label);
  if (found == blocks.end() || found->second.terminator.words.empty()) refuse("the function has no block %{}", label);
  return found->second;
}

Module::Module(std::span<const uint32_t> words) {
  if (words.size() < header_words || words[0] != spv::MagicNumber) refuse("this is not a SPIR-V module");
  is_wide_.resize(std::min(words[3], max_ids));
  Function* function = nullptr;
  BasicBlock* block = nullptr;
  uint32_t line = 0;
  for (size_t offset = header_words, length = 0; offset < words.size(); offset += length) {
    length = words[offset] >> spv::WordCountShift;
    if (length == 0 || length > words.size() - offset) refuse("the instruction at word {} is cut off", offset);
    const Instruction instruction{words.subspan(offset, length), static_cast<uint32_t>(offset), line};
    note_width(instruction);
    if (read_annotation(instruction)) continue;
    if (instruction.is(OpLine) || instruction.is(OpNoLine)) {
      line = instruction.is(OpLine) ? instruction[2] : 0;
    } else if (instruction.is(OpFunction)) {
      function = &functions_[instruction.result()];
      function->declaration = instruction;
    } else if (!function) {
      globals.push_back(instruction);
    } else if (instruction.is(OpFunctionEnd)) {
      function = nullptr;
    } else if (instruction.is(OpFunctionParameter)) {
      function->parameters.push_back(instruction);
    } else if (instruction.is(OpLabel)) {
      if (function->blocks.empty()) function->entry = instruction[1];
      block = &function->blocks[instruction[1]];
    } else if (block) {
      block = add_to_block(*block, instruction);
      if (!block) line = 0;
    }
  }
}

/// True for all that has no meaning of its own when the shader runs.
bool Module::read_annotation(const Instruction& instruction) {
  const auto decorate = [&](Subject subject, size_t position) {
    decorations_[{subject.id, subject.member, instruction.as<spv::Decoration>(position)}] =
        position + 1 < instruction.size() ? instruction[position + 1] : 0;
  };
  switch (instruction.opcode()) {
  case OpName: names_[instruction[1]] = instruction.string_at(2); return true;
  case OpExtInstImport: sets_[instruction[1]] = instruction.string_at(2); return true;
  case OpDecorate: decorate(instruction[1], 2); return true;
  case OpMemberDecorate: decorate({instruction[1], instruction[2]}, 3); return true;
  case OpGroupDecorate:
    for (const uint32_t id : instruction.from(2))
      copy_decorations(instruction[1], id);
    return true;
  case OpGroupMemberDecorate:
    for (size_t position = 2; position < instruction.size(); position += 2)
      copy_decorations(instruction[1], {instruction[position], instruction[position + 1]});
    return true;
  case OpExtInst:
    return set_of(instruction).starts_with("NonSemantic.") ||
           set_of(instruction).find("DebugInfo") != std::string_view::npos;
  case OpNop:
  case OpSource:
  case OpSourceContinued:
  case OpSourceExtension:
  case OpString:
  case OpMemberName:
  case OpModuleProcessed:
  case OpExtension:
  case OpDecorationGroup:
  case OpDecorateId:
  case OpDecorateString:
  case OpMemberDecorateString: return true;
  default: return false;
  }
}

void Module::copy_decorations(uint32_t group, Subject subject) {
  for (auto entry = decorations_.lower_bound({group, Subject::whole, {}});
       entry != decorations_.end() && std::get<0>(entry->first) == group; ++entry)
    decorations_[{subject.id, subject.member, std::get<2>(entry->first)}] = entry->second;
}

void Module::note_width(const Instruction& instruction) {
  bool has_result = false;
  bool has_type = false;
  spv::HasResultAndType(instruction.opcode(), &has_result, &has_type);
  if (!has_result) return;
  const uint32_t id = instruction[has_type ? 2 : 1];
  if (id >= is_wide_.size()) refuse("the id %{} is beyond the module's bound", id);
  is_wide_[id] = has_type ? instruction.type() < is_wide_.size() && is_wide_[instruction.type()]
                          : instruction.is(OpTypeInt) && instruction[2] == 64;
}

unsigned Module::literal_words(const Instruction& branch) const {
  return branch[1] < is_wide_.size() && is_wide_[branch[1]] ? 2 : 1;
}

const Function& Module::function(uint32_t id) const {
  const auto found = functions_.find(id);
  if (found == functions_.end() || found->second.blocks.empty()) refuse("the function %{} has no body", id);
  return found->second;
}

std::string_view Module::name_of(uint32_t id) const {
  const auto found = names_.find(id);
  return found == names_.end() ? std::string_view() : found->second;
}

std::string_view Module::set_of(const Instruction& extended) const {
  const auto found = sets_.find(extended[3]);
  return found == sets_.end() ? std::string_view() : found->second;
}

bool Module::uses(spv::Decoration kind) const {
  return std::ranges::any_of(decorations_, [&](const auto& entry) { return std::get<2>(entry.first) == kind; });
}

std::optional<uint32_t> Module::decoration(Subject subject, spv::Decoration kind) const {
  const auto found = decorations_.find({subject.id, subject.member, kind});
  if (found == decorations_.end()) return std::nullopt;
  return found->second;
}

}  // namespace aco::spirv
