#include "compiler/codec/elf_reader.h"

#include <algorithm>
#include <charconv>

#include "compiler/codec/addresses.h"
#include "compiler/codec/elf_format.h"
#include "compiler/codec/emit.h"

namespace aco {
namespace {

using namespace elf;

enum class SymbolType : uint8_t { Function = 2, KernelWithHeader = 10 };

/// LLVM puts `amd_kernel_code_t` before a kernel for Mesa, and a descriptor in the symbol KERNEL.kd for HSA.
struct KernelRecord {
  unsigned bytes;
  unsigned lds_field;
  unsigned scratch_field;
};
constexpr KernelRecord kernel_header{256, 64, 60};
constexpr KernelRecord kernel_descriptor{64, 0, 4};
constexpr std::string_view descriptor_suffix = ".kd";

/// A little-endian number. What lies past the end reads as zero.
uint64_t number_at(std::string_view bytes, uint64_t offset, unsigned size) {
  uint64_t value = 0;
  for (unsigned i = 0; i < size && offset < bytes.size() && i < bytes.size() - offset; ++i)
    value |= uint64_t{static_cast<uint8_t>(bytes[offset + i])} << 8 * i;
  return value;
}

std::optional<std::string_view> slice(std::string_view bytes, uint64_t offset, uint64_t size) {
  if (offset > bytes.size() || size > bytes.size() - offset) return std::nullopt;
  return bytes.substr(offset, size);
}

std::string_view string_at(std::string_view strings, uint64_t offset) {
  const std::string_view rest = strings.substr(std::min<uint64_t>(offset, strings.size()));
  return rest.substr(0, rest.find('\0'));
}

struct InputSection {
  SectionType type;
  bool is_code;
  bool is_constant;
  uint64_t address;
  uint32_t link;
  uint32_t info;
  std::string_view contents;
};

struct InputSymbol {
  std::string_view name;
  SymbolType type;
  uint16_t section;
  /// From the start of its section.
  uint64_t offset;
  uint64_t size;
};

/// The sections and symbols of an object, all of which lie within the file.
class ElfObject {
public:
  ElfObject(std::string_view bytes, Diagnostics& diagnostics) : bytes_(bytes), diagnostics_(diagnostics) {}

  bool read() {
    if (bytes_.size() < file_header_bytes) return fail(bytes_.size(), "the file is cut off inside its ELF header");
    if (!bytes_.starts_with("\177ELF\2\1") || number_at(bytes_, 18, 2) != machine_amdgpu)
      return fail(0, "this ELF object is not for an AMD GPU");
    if (!read_sections()) return false;
    read_symbols();
    return first_code_section() || fail(0, "this ELF object has no code");
  }

  bool is_linked() const { return number_at(bytes_, 16, 2) != relocatable_file; }
  unsigned machine() const { return number_at(bytes_, 48, 1); }
  const std::vector<InputSection>& sections() const { return sections_; }
  const std::vector<InputSymbol>& symbols() const { return symbols_; }
  size_t offset_of(std::string_view part) const { return part.data() - bytes_.data(); }

  std::optional<uint16_t> first_code_section() const {
    const auto found = std::ranges::find(sections_, true, &InputSection::is_code);
    return found == sections_.end() ? std::nullopt : std::optional<uint16_t>(found - sections_.begin());
  }
  bool is_code(const InputSymbol& symbol) const {
    return (symbol.type == SymbolType::Function || symbol.type == SymbolType::KernelWithHeader) &&
           !symbol.name.empty() && symbol.section < sections_.size() && sections_[symbol.section].is_code;
  }
  std::optional<std::string_view> contents_of(const InputSymbol& symbol) const {
    if (symbol.section >= sections_.size()) return std::nullopt;
    return slice(sections_[symbol.section].contents, symbol.offset, symbol.size);
  }
  const InputSymbol* find(std::string_view name) const {
    const auto found = std::ranges::find(symbols_, name, &InputSymbol::name);
    return found == symbols_.end() ? nullptr : &*found;
  }
  const InputSymbol* descriptor_of(std::string_view kernel) const {
    return find(std::string(kernel).append(descriptor_suffix));
  }

  bool fail(size_t offset, std::string_view message) const {
    diagnostics_.error({line_for_offset(offset)}, "{}", message);
    return false;
  }

private:
  bool read_sections() {
    constexpr uint64_t writable = 1;
    constexpr uint64_t allocated = 2;
    constexpr uint64_t executable = 4;
    constexpr uint32_t takes_no_room = 8;
    const auto headers = slice(bytes_, number_at(bytes_, 40, 8), number_at(bytes_, 60, 2) * section_header_bytes);
    if (!headers) return fail(bytes_.size(), "the file is cut off before the end of its section headers");
    for (std::string_view rest = *headers; !rest.empty(); rest.remove_prefix(section_header_bytes)) {
      const uint64_t type = number_at(rest, 4, 4);
      const auto contents = slice(bytes_, number_at(rest, 24, 8), type == takes_no_room ? 0 : number_at(rest, 32, 8));
      if (!contents) return fail(offset_of(rest), "this section reaches past the end of the file");
      const bool is_program = static_cast<SectionType>(type) == SectionType::Program && !contents->empty();
      const uint64_t access = number_at(rest, 8, 8) & (writable | allocated | executable);
      sections_.push_back({static_cast<SectionType>(type), is_program && (access & executable) != 0,
                           is_program && access == allocated, number_at(rest, 16, 8),
                           static_cast<uint32_t>(number_at(rest, 40, 4)), static_cast<uint32_t>(number_at(rest, 44, 4)),
                           *contents});
    }
    return true;
  }

  void read_symbols() {
    auto table = std::ranges::find(sections_, SectionType::Symbols, &InputSection::type);
    if (table == sections_.end())
      table = std::ranges::find(sections_, SectionType::DynamicSymbols, &InputSection::type);
    if (table == sections_.end() || table->link >= sections_.size()) return;
    for (std::string_view rest = table->contents; rest.size() >= entry_bytes; rest.remove_prefix(entry_bytes)) {
      const auto section = static_cast<uint16_t>(number_at(rest, 6, 2));
      const uint64_t base = is_linked() && section < sections_.size() ? sections_[section].address : 0;
      symbols_.push_back({string_at(sections_[table->link].contents, number_at(rest, 0, 4)),
                          static_cast<SymbolType>(number_at(rest, 4, 1) % 16), section, number_at(rest, 8, 8) - base,
                          number_at(rest, 16, 8)});
    }
  }

  std::string_view bytes_;
  Diagnostics& diagnostics_;
  std::vector<InputSection> sections_;
  std::vector<InputSymbol> symbols_;
};

class ShaderExtractor {
public:
  ShaderExtractor(const ElfObject& object, uint64_t data_address) : object_(object), data_address_(data_address) {}

  std::optional<MachineCode> extract(std::string_view name) {
    const auto chip = std::ranges::find(all_chips(), object_.machine(), &Chip::elf_machine);
    if (chip != all_chips().end()) code_.chip = usual_chip(*chip);
    if (!find_code(name)) return std::nullopt;
    gather_data();
    if (!relocate()) return std::nullopt;
    return std::move(code_);
  }

private:
  /// Several chips may share a number.
  static const Chip* usual_chip(const Chip& chip) {
    const Chip& usual = chip_of(chip.level);
    return usual.elf_machine == chip.elf_machine ? &usual : &chip;
  }

  bool find_code(std::string_view name) {
    const auto symbol = std::ranges::find_if(
        object_.symbols(), [&](const InputSymbol& each) { return each.name == name && object_.is_code(each); });
    const bool has_symbol = symbol != object_.symbols().end();
    section_ = has_symbol ? symbol->section : object_.first_code_section().value_or(0);
    std::string_view text = object_.sections()[section_].contents;
    if (has_symbol) {
      const std::optional<std::string_view> contents = object_.contents_of(*symbol);
      if (!contents) return object_.fail(object_.offset_of(text), fmt::format("'{}' reaches past this section", name));
      // Without `.size`, an assembler leaves it 0.
      text = symbol->size ? *contents : text.substr(symbol->offset);
      code_.is_whole = symbol->size != 0;
      if (!read_kernel_record(*symbol, text)) return false;
    }

    code_.file_offset = object_.offset_of(text);
    start_ = code_.file_offset - object_.offset_of(object_.sections()[section_].contents);
    if (text.size() % 4) return object_.fail(code_.file_offset + text.size() / 4 * 4, "the code ends inside a word");
    for (size_t offset = 0; offset < text.size(); offset += 4)
      code_.words.push_back(number_at(text, offset, 4));
    // LLVM fills the rest of a section with these.
    for (; !code_.words.empty() && code_.words.back() == code_end_word; code_.is_whole = true)
      code_.words.pop_back();
    return true;
  }

  /// Takes a kernel's header off its text.
  bool read_kernel_record(const InputSymbol& symbol, std::string_view& text) {
    if (symbol.type == SymbolType::KernelWithHeader) {
      if (text.size() < kernel_header.bytes)
        return object_.fail(object_.offset_of(text), "this kernel is shorter than its header");
      read_settings(text, kernel_header);
      text.remove_prefix(kernel_header.bytes);
    } else if (const InputSymbol* descriptor = object_.descriptor_of(symbol.name)) {
      read_settings(object_.contents_of(*descriptor).value_or(""), kernel_descriptor);
    }
    return true;
  }

  /// Both records have the register COMPUTE_PGM_RSRC1 and their properties in the same places.
  void read_settings(std::string_view record, KernelRecord layout) {
    const uint64_t resources = number_at(record, 48, 4);
    const uint64_t properties = number_at(record, 56, 2);
    code_.wave_size = properties >> 10 & 1 ? 32 : 64;
    ShaderInfo& info = code_.info.emplace();
    info.lds_bytes = number_at(record, layout.lds_field, 4);
    info.scratch_bytes = number_at(record, layout.scratch_field, 4);
    info.wgp_mode = resources >> 29 & 1;
    info.float_mode = {static_cast<Rounding>(resources >> 12 & 3), static_cast<Rounding>(resources >> 14 & 3),
                       static_cast<Denormals>(resources >> 16 & 3), static_cast<Denormals>(resources >> 18 & 3)};
  }

  /// Our own data follows the code. LLVM's is in its read-only sections, unless those hold only kernel descriptors.
  void gather_data() {
    const std::vector<InputSection>& sections = object_.sections();
    data_starts_.resize(sections.size());
    if (const InputSymbol* own = object_.find(constant_data_symbol); own && own->section == section_) {
      const std::string_view data = object_.contents_of(*own).value_or("");
      code_.data.assign(data.begin(), data.end());
      code_.data_distance = static_cast<int32_t>(own->offset - start_);
      return;
    }
    code_.data_distance = 4 * (std::ssize(code_.words) + code_end_count);
    size_t bytes = 0;
    for (size_t i = 0; i < sections.size(); ++i) {
      if (!sections[i].is_constant || (object_.is_linked() && bytes > 0)) continue;
      if (object_.is_linked())
        code_.data_distance = static_cast<int32_t>(sections[i].address - sections[section_].address - start_);
      constexpr unsigned alignment = 16;
      code_.data.resize(round_up(code_.data.size(), alignment));
      data_starts_[i] = code_.data.size();
      code_.data.insert(code_.data.end(), sections[i].contents.begin(), sections[i].contents.end());
      bytes += sections[i].contents.size();
    }
    const size_t descriptors = std::ranges::count_if(
        object_.symbols(), [](const InputSymbol& symbol) { return symbol.name.ends_with(descriptor_suffix); });
    if (bytes <= descriptors * kernel_descriptor.bytes) code_.data.clear();
    code_.data.resize(round_up(code_.data.size(), 4));
  }

  bool relocate() {
    for (const InputSection& table : object_.sections()) {
      const bool has_addends = table.type == SectionType::Relocations;
      if ((!has_addends && table.type != SectionType::ImplicitRelocations) || table.info != section_) continue;
      const unsigned size = has_addends ? entry_bytes : entry_bytes - 8;
      for (std::string_view rest = table.contents; rest.size() >= size; rest.remove_prefix(size)) {
        const uint64_t place = number_at(rest, 0, 8) - start_;
        if (place / 4 >= code_.words.size()) continue;
        const uint64_t addend = has_addends ? number_at(rest, 16, 8) : sign_extend(code_.words[place / 4], 32);
        if (!apply(place, number_at(rest, 8, 4), number_at(rest, 12, 4), addend)) return false;
      }
    }
    std::ranges::sort(code_.relocations, {}, &Relocation::offset);
    return true;
  }

  bool apply(uint32_t place, uint32_t type, size_t symbol_index, uint64_t addend) {
    const auto fail = [&](const std::string& message) { return object_.fail(code_.file_offset + place, message); };
    if (symbol_index >= object_.symbols().size()) return fail("the relocation of this word has no symbol");
    const InputSymbol& symbol = object_.symbols()[symbol_index];
    if (const std::optional<uint32_t> number = imported_number(symbol); number && type == relocation_abs32_lo) {
      code_.relocations.push_back({place, *number});
      return true;
    }
    const std::optional<uint64_t> start =
        symbol.section < data_starts_.size() ? data_starts_[symbol.section] : std::nullopt;
    if (!start)
      return fail(fmt::format("this refers to '{}', which is not constant data; calls and variables are not supported",
                              symbol.name));

    const bool is_relative = type == relocation_rel32_lo || type == relocation_rel32_hi;
    if (!is_relative && type != relocation_abs32_lo && type != relocation_abs32_hi)
      return fail(fmt::format("the relocation of this word is of type {}, which is not supported", type));
    const uint64_t value =
        *start + symbol.offset + addend + (is_relative ? code_.data_distance - place : data_address_);
    code_.words[place / 4] = type == relocation_abs32_hi || type == relocation_rel32_hi ? value >> 32 : value;
    return true;
  }

  /// The operand of the `p_load_symbol` that the symbol is named for.
  static std::optional<uint32_t> imported_number(const InputSymbol& symbol) {
    const std::string_view digits = symbol.name.substr(symbol.name.rfind('_') + 1);
    uint32_t number = 0;
    std::from_chars(digits.begin(), digits.end(), number);
    return symbol.section == 0 && symbol.name == symbol_name(number) ? std::optional(number) : std::nullopt;
  }

  const ElfObject& object_;
  const uint64_t data_address_;
  MachineCode code_;
  /// The code's section, and its offset there.
  uint16_t section_ = 0;
  uint64_t start_ = 0;
  /// For each section that is part of the constant data, where.
  std::vector<std::optional<uint64_t>> data_starts_;
};

}  // namespace

std::vector<std::string_view> list_elf_shaders(std::string_view bytes, Diagnostics& diagnostics) {
  ElfObject object(bytes, diagnostics);
  if (!object.read()) return {};
  std::vector<InputSymbol> kernels;
  std::vector<InputSymbol> functions;
  for (const InputSymbol& symbol : object.symbols()) {
    if (!object.is_code(symbol)) continue;
    const bool is_kernel = symbol.type == SymbolType::KernelWithHeader || object.descriptor_of(symbol.name);
    (is_kernel ? kernels : functions).push_back(symbol);
  }
  std::vector<InputSymbol>& shaders = kernels.empty() ? functions : kernels;
  std::ranges::stable_sort(shaders, {}, [](const InputSymbol& each) { return std::pair(each.section, each.offset); });
  std::vector<std::string_view> names(std::max<size_t>(shaders.size(), 1));
  std::ranges::transform(shaders, names.begin(), &InputSymbol::name);
  return names;
}

std::optional<MachineCode> read_elf_shader(std::string_view bytes, std::string_view name, uint64_t data_address,
                                           Diagnostics& diagnostics) {
  ElfObject object(bytes, diagnostics);
  return object.read() ? ShaderExtractor(object, data_address).extract(name) : std::nullopt;
}

}  // namespace aco
