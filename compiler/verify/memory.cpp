// What the encodings of memory instructions can hold: flags, offsets, addresses and data.

#include <algorithm>

#include "compiler/codec/buffer_format.h"
#include "compiler/codec/image_addresses.h"
#include "compiler/codec/memory_operands.h"
#include "compiler/ir/constraints.h"
#include "compiler/verify/layers.h"
#include "compiler/verify/signature.h"

namespace aco::verify {
namespace {

using Formats = Flags<Format, uint32_t>;
constexpr Formats buffers{Format::Mubuf, Format::Mtbuf};
constexpr Formats vmem = buffers | Formats{Format::Mimg, Format::Flat, Format::Global, Format::Scratch};

/// Where a flag exists. It may have several rows; one with none is not encoded, and allowed anywhere.
struct FlagRule {
  MemoryFlag flag;
  std::string_view name;
  Formats formats;
  LevelRange levels;
};

constexpr FlagRule flag_rules[] = {
    {MemoryFlag::Glc, "glc", vmem, {Level::Gfx6, Level::Gfx11_5}},
    {MemoryFlag::Glc, "glc", Format::Smem, {Level::Gfx8, Level::Gfx11_5}},
    {MemoryFlag::Slc, "slc", vmem, {Level::Gfx6, Level::Gfx11_5}},
    {MemoryFlag::Dlc, "dlc", vmem | Format::Smem, {Level::Gfx10, Level::Gfx11_5}},
    {MemoryFlag::Offen, "offen", buffers, {}},
    {MemoryFlag::Idxen, "idxen", buffers, {}},
    {MemoryFlag::Addr64, "addr64", buffers, {Level::Gfx6, Level::Gfx7}},
    {MemoryFlag::Tfe, "tfe", buffers | Format::Mimg, {}},
    {MemoryFlag::Lwe, "lwe", Format::Mimg, {}},
    {MemoryFlag::Lds, "lds", Format::Mubuf, {Level::Gfx6, Level::Gfx10_3}},
    {MemoryFlag::Lds, "lds", {Format::Global, Format::Scratch}, {Level::Gfx9, Level::Gfx10_3}},
    {MemoryFlag::Gds, "gds", Format::Ds, {Level::Gfx6, Level::Gfx11_5}},
    {MemoryFlag::Nv, "nv", {Format::Smem, Format::Flat, Format::Global, Format::Scratch}, {Level::Gfx9, Level::Gfx9}},
    {MemoryFlag::Nv, "nv", vmem | Format::Smem, {Level::Gfx12}},
    {MemoryFlag::Unrm, "unrm", Format::Mimg, {}},
    {MemoryFlag::Da, "da", Format::Mimg, {}},
    {MemoryFlag::R128, "r128", Format::Mimg, {Level::Gfx6, Level::Gfx8}},  // gfx9 uses its bit for a16.
    {MemoryFlag::R128, "r128", Format::Mimg, {Level::Gfx10}},
    {MemoryFlag::A16, "a16", Format::Mimg, {Level::Gfx9}},
    {MemoryFlag::D16, "d16", Format::Mimg, {Level::Gfx8}},
};

constexpr size_t first_image_address = 3;

class MemoryRules {
public:
  MemoryRules(Reporter& reporter, const Instruction& instruction)
      : reporter_(reporter),
        instruction_(instruction),
        target_(reporter.target()),
        memory_(instruction.memory()),
        operands_(instruction.operands()),
        format_(instruction.format()),
        has_(reporter, instruction) {}

  bool check() const {
    if (!check_flags() || !check_atomic_return() || !check_halves()) return false;
    if (format_ == Format::Ds) return check_lds();
    if (operands_.empty()) return true;  // It controls a cache, or reads a clock.
    if (format_ == Format::Smem) return check_scalar();
    if (format_ == Format::Mimg) return check_image();
    return check_offset(memory_.offset, offset_range(format_, target_)) &&
           (is_buffer(format_) ? check_buffer() : check_flat());
  }

private:
  bool refuse(std::string_view what) const {
    return reporter_.fail(instruction_, "on {}, {} does not take {}", reporter_.gpu(), instruction_.name(), what);
  }
  bool has_result() const { return !instruction_.definitions().empty(); }
  unsigned status_dwords() const { return memory_.flags.has_any({MemoryFlag::Tfe, MemoryFlag::Lwe}) ? 1 : 0; }

  unsigned d16_dwords(unsigned channels) const {
    return target_.has(Feature::UnpackedD16) ? channels : divide_rounding_up(channels, 2);
  }

  bool check_flags() const {
    const bool has_hints = memory_.temporal_hint != 0 || memory_.cache_scope != CacheScope::ComputeUnit;
    if (has_hints && (!target_.has(Feature::CacheScopes) || format_ == Format::Ds))
      return refuse("a temporal hint or a cache scope");
    auto unexplained = memory_.flags.without({MemoryFlag::Swizzled, MemoryFlag::DisableWqm});
    for (const FlagRule* rule = flag_rules; !unexplained.empty() && rule != std::end(flag_rules); ++rule)
      if (rule->formats.has(format_) && rule->levels.contains(target_.level())) unexplained.set(rule->flag, false);
    if (!unexplained.empty())
      return refuse(
          std::ranges::find_if(flag_rules, [&](const FlagRule& rule) { return unexplained.has(rule.flag); })->name);
    const bool writes_memory = instruction_.has(Trait::Store) || instruction_.has(Trait::Atomic);
    return !writes_memory || !memory_.has(MemoryFlag::Dlc) || target_.level() >= Level::Gfx11 || refuse("dlc");
  }

  bool check_atomic_return() const {
    if (!instruction_.has(Trait::Atomic) || format_ == Format::Ds) return true;
    const bool uses_hint = target_.has(Feature::CacheScopes);
    const bool returns = uses_hint ? (memory_.temporal_hint & 1) != 0 : memory_.has(MemoryFlag::Glc);
    return returns == has_result() || reporter_.fail(instruction_, "{} has a result exactly if it has {}",
                                                     instruction_.name(), uses_hint ? "atomic_return" : "glc");
  }

  bool check_offset(int64_t offset, OffsetRange range) const {
    if (range.contains(offset)) return true;
    if (range.highest == 0) return refuse("an offset");
    return reporter_.fail(instruction_, "on {}, the offset of {} must be {}from {} to {}, not {}", reporter_.gpu(),
                          instruction_.name(), range.multiple > 1 ? "a multiple of 4 " : "", range.lowest,
                          range.highest, offset);
  }

  /// Only the data of a d16_hi instruction is in an upper half.
  bool check_halves() const {
    const auto starts_at = [&](Operand value, unsigned byte) {
      return !value.has_reg() || !value.reg_class().is_subdword() || value.reg().byte() == byte ||
             reporter_.fail(instruction_, value, "{} needs {} to start at byte {} of its register", instruction_.name(),
                            spell(value.range()), byte);
    };
    const unsigned data_byte = instruction_.has(Trait::D16Hi) ? 2 : 0;
    const size_t data_index = format_ == Format::Ds ? 1 : is_buffer(format_) ? 3 : 2;
    for (size_t i = 0; i < operands_.size(); ++i)
      if (!starts_at(operands_[i], i == data_index ? data_byte : 0)) return false;
    return !has_result() || starts_at(Operand(instruction_.definition()), data_byte);
  }

  // ---- SMEM and DS ----

  bool check_scalar() const {
    const size_t slots = instruction_.info().operands().size();
    const Operand first = operands_[1];
    const Operand second = operands_.size() == slots && slots > 2 ? operands_.back() : Operand();
    if (!second.is_undefined()) {
      if (!target_.has(Feature::SmemImmediateWithSgpr)) return refuse("a second offset");
      if (first.is_constant() == second.is_constant())
        return reporter_.fail(instruction_, second, "of two offsets, one must be a constant and the other an SGPR");
    }
    const Operand constant = first.is_constant() ? first : second;
    if (!constant.is_constant()) return true;
    OffsetRange range = offset_range(format_, target_);
    // A buffer has nothing below its start.
    if (operands_[0].dwords() == 4) range.lowest = 0;
    const bool is_signed = range.highest <= INT32_MAX;
    return check_offset(is_signed ? sign_extend(constant.bits(), 32) : int64_t{constant.bits()}, range);
  }

  bool check_lds() const {
    // offset1 is the upper byte of the one 16-bit field.
    const bool is_split = memory_.offset1 != 0 || has_two_offsets(instruction_.opcode());
    return check_offset(memory_.offset, is_split ? OffsetRange{0, UINT8_MAX} : offset_range(format_, target_));
  }

  // ---- Buffers and flat memory ----

  bool check_buffer() const {
    const unsigned indices = memory_.has(MemoryFlag::Offen) + memory_.has(MemoryFlag::Idxen);
    if (memory_.has(MemoryFlag::Addr64) && indices) return refuse("addr64 together with offen or idxen");
    const unsigned address_dwords = memory_.has(MemoryFlag::Addr64) ? 2 : indices;
    if (address_dwords && !has_.operand(1, expect::vgpr.sized(address_dwords))) return false;
    if (!address_dwords && operands_[1].is_value())
      return reporter_.fail(instruction_, operands_[1], "{} ignores the address {} without offen or idxen",
                            instruction_.name(), reporter_.name(operands_[1]));

    const Operand offset = operands_[2];
    const bool takes_inline = target_.level() < Level::Gfx12;
    if (offset.is_literal() || (offset.is_constant() && !takes_inline && offset.bits() != 0))
      return reporter_.fail(instruction_, offset, "on {}, the scalar offset of {} must be an SGPR or {}, not {}",
                            reporter_.gpu(), instruction_.name(), takes_inline ? "an inline constant" : "0",
                            reporter_.name(offset));
    if (format_ == Format::Mtbuf && target_.level() >= Level::Gfx10 &&
        !unified_format({memory_.data_format, memory_.number_format}, target_.level()))
      return reporter_.fail(instruction_, "{} has no buffer format with this dfmt and nfmt", reporter_.gpu());
    return check_buffer_data();
  }

  bool check_buffer_data() const {
    const bool loads = has_result() && instruction_.has(Trait::Load);
    if (!loads && !(instruction_.has(Trait::Store) && instruction_.has(Trait::D16))) return true;
    const Slot slot = loads ? instruction_.info().definitions()[0] : instruction_.info().operands()[3];
    unsigned dwords = divide_rounding_up(bytes_of(slot.type, target_), 4);
    // The table has no size for a d16 format with several channels, which its name lists: xy, xyz or xyzw.
    if (const std::string_view name = instruction_.name(); slot.type == ValueType::Any)
      dwords = d16_dwords(static_cast<unsigned>(name.size() - name.rfind('x')));
    if (!loads) return has_.operand(3, expect::vgpr.sized(dwords));
    return has_.result(0, expect::vgpr.sized(dwords + status_dwords())) && check_initial_value(3);
  }

  /// A load that may fail leaves its result as it was, so that can be an operand.
  bool check_initial_value(size_t index) const {
    const Expected same = expect::vgpr.sized(instruction_.definition().dwords()).or_else(Kind::Undefined);
    return index >= operands_.size() || has_.operand(index, same);
  }

  bool check_flat() const {
    const bool has_vector = !operands_[0].is_undefined();
    const bool has_scalar = operands_.size() > 1 && !operands_[1].is_undefined();
    if (format_ == Format::Flat) return !has_scalar || refuse("a scalar address");
    // With a scalar base, the vector address is a 32-bit offset.
    if (format_ == Format::Global) return !has_vector || has_.operand(0, expect::vgpr.sized(has_scalar ? 1 : 2));

    const Level level = target_.level();
    if (has_vector && has_scalar && level < Level::Gfx11) return refuse("both a vector and a scalar address");
    if (!has_vector && !has_scalar && level < Level::Gfx10_3) return refuse("an offset with no address");
    if (memory_.offset >= 0) return true;
    if (level == Level::Gfx9 && has_scalar) return refuse("a negative offset with a scalar address");
    return level != Level::Gfx10 || !has_vector || memory_.offset % 4 == 0 ||
           refuse("a negative offset that is not a multiple of 4");
  }

  // ---- Images ----

  bool check_image() const {
    const bool is_short = memory_.has(MemoryFlag::R128) || instruction_.has(Trait::Bvh);
    return has_.operand(0, expect::sgpr.sized(is_short ? 4 : 8)) && check_image_data() && check_image_addresses();
  }

  bool check_image_data() const {
    const unsigned needed = image_data_dwords(instruction_, target_);
    if (instruction_.has(Trait::Bvh)) return has_.result(0, expect::vgpr.sized(needed));

    const bool loads = has_result() && !instruction_.has(Trait::Atomic);
    const Operand data = loads ? Operand(instruction_.definition()) : operands_[2];
    if (data.is_value() && data.dwords() < needed)
      return reporter_.fail(instruction_, data, "with this dmask, {} moves {}, but {} has only {}", instruction_.name(),
                            counted(needed, "dword"), reporter_.name(data), data.dwords());
    return !loads || check_initial_value(2);
  }

  bool check_image_addresses() const {
    const std::span<const Operand> addresses = operands_.subspan(first_image_address);
    // A linear VGPR holds all the addresses. Any that follow replace its first dwords, which lower-hw sees to.
    if (addresses[0].reg_class().is_linear_vgpr() && reporter_.program().form != Form::Hardware) return true;
    const unsigned limit = separate_address_limit(instruction_.opcode(), target_);
    bool fits = addresses.size() <= limit;
    if (std::ranges::all_of(addresses, &Operand::has_reg)) {
      const std::optional<ImageAddresses> fields = image_addresses(instruction_, target_);
      fits = fields && fields->count <= limit;
    }
    if (fits) return true;
    if (limit == 1)
      return reporter_.fail(instruction_, "on {}, the addresses of {} must be in consecutive VGPRs", reporter_.gpu(),
                            instruction_.name());
    return reporter_.fail(instruction_, "the addresses of {} are too scattered for the {} fields that {} has for them",
                          instruction_.name(), limit, reporter_.gpu());
  }

  Reporter& reporter_;
  const Instruction& instruction_;
  const Target& target_;
  const MemoryFields& memory_;
  std::span<const Operand> operands_;
  Format format_;
  SignatureChecker has_;
};

}  // namespace

bool check_memory(Reporter& reporter, const Instruction& instruction) {
  return MemoryRules(reporter, instruction).check();
}

}  // namespace aco::verify
