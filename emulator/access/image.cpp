// Image instructions. A texel lives at a hash of its descriptor and coordinates, so what is stored can be loaded.
// Sampling, queries and ray intersection give hashes of all that they depend on.
#include <algorithm>

#include "compiler/analysis/wqm.h"
#include "emulator/access/transfer.h"

namespace aco::emulator {
namespace {

struct Hash {
  uint64_t value = 0;
  bool is_undefined = false;

  void add(Dword dword) {
    value = mix(value, dword.bits);
    is_undefined |= dword.undefined != 0;
  }
  void add(Hash other) {
    value = mix(value, other.value);
    is_undefined |= other.is_undefined;
  }
};

/// The dwords of an instruction's addresses, however its operands group them.
class Coordinates {
public:
  explicit Coordinates(const Step& step) : instruction_(step.instruction) {
    std::span<const Operand> operands =
        instruction_.operands().subspan(std::min<size_t>(3, instruction_.operands().size()));
    // Coordinates that were computed for whole quads come in a linear VGPR, whose first dwords the others then fill.
    is_linear_ = step.program.form != Form::Hardware && !operands.empty() && operands[0].reg_class().is_linear_vgpr();
    for (const Operand operand : operands.subspan(is_linear_))
      for (unsigned dword = 0; dword < operand.dwords(); ++dword)
        dwords_.push_back({step.wave.source(operand, dword), 32});
    for (auto dword = static_cast<unsigned>(dwords_.size()); is_linear_ && dword < operands[0].dwords(); ++dword)
      dwords_.push_back({step.wave.source(operands[0], dword), 32});
    if (!instruction_.has(Trait::Bvh)) leave_out_unused();
  }

  bool is_linear() const { return is_linear_; }

  /// From dword `first` on. Neither the sign of a zero nor that of a NaN matters to a sampler.
  Hash hash(unsigned lane, size_t first = 0) const {
    Hash hash;
    for (size_t i = first; i < dwords_.size(); ++i) {
      Dword dword = dwords_[i].source[lane].field(0, dwords_[i].bits);
      const uint32_t magnitude = dword.bits & 0x7fffffff;
      if (instruction_.has(Trait::Sample) && (magnitude == 0 || magnitude == 0x7fc00000)) dword.bits = magnitude;
      hash.add(dword);
    }
    return hash;
  }

  /// The offset, the bias and the value to compare with come first, and have no part in derivatives.
  size_t leading_dwords() const { return has("o") + has("b") + has("c"); }

private:
  struct Part {
    Source source;
    unsigned bits;
  };

  bool has(std::string_view word) const { return has_word(instruction_.name(), word); }

  /// The level of detail does not depend on the layer. IR leaves it out, but machine code always names a register.
  bool ignores_layer() const {
    const ImageDim dim = instruction_.memory().dim;
    return instruction_.is(Opcode::image_get_lod) && (dim == ImageDim::D1Array || dim == ImageDim::D2Array);
  }

  /// Such a layer, and the half of a dword that an odd number of 16-bit values leaves.
  void leave_out_unused() {
    const auto halve = [&](size_t index) {
      if (index < dwords_.size()) dwords_[index].bits = 16;
    };
    constexpr unsigned coordinates[] = {1, 2, 3, 3, 2, 3, 3, 4};
    constexpr unsigned gradients[] = {1, 2, 3, 2, 1, 2, 2, 2};
    const auto dim = static_cast<unsigned>(instruction_.memory().dim);
    if (has("g16") && gradients[dim] % 2) {
      const unsigned per_direction = divide_rounding_up(gradients[dim], 2);
      halve(leading_dwords() + per_direction - 1);
      halve(leading_dwords() + 2 * size_t{per_direction} - 1);
    }
    const bool is_a16 = instruction_.memory().has(MemoryFlag::A16);
    unsigned count = has("resinfo") ? 1 : coordinates[dim] + (has("l") || has("cl") || has("mip"));
    if (ignores_layer()) {
      count = gradients[dim];
      while (dwords_.size() > (is_a16 ? divide_rounding_up(count, 2) : count))
        dwords_.pop_back();
    }
    if (!is_a16) return;
    if (has("b")) halve(has("o"));
    // For gfx9, Mesa calls a 2D image 3D and gives it no third coordinate.
    if (count % 2 && dwords_.size() > count / 2) halve(dwords_.size() - 1);
  }

  const Instruction& instruction_;
  bool is_linear_;
  std::vector<Part> dwords_;
};

class ImageAccess {
public:
  explicit ImageAccess(Step& step) : step_(step), instruction_(step.instruction), coordinates_(step), transfer_(step) {
    for (const Operand descriptor : instruction_.operands().first(2))
      for (unsigned dword = 0; descriptor.is_value() && dword < descriptor.dwords(); ++dword)
        descriptors_.add(step.wave.read(descriptor, 0, dword));
    // Before gfx10, machine code does not hold the dimension.
    const MemoryFields& fields = instruction_.memory();
    if (instruction_.has(Trait::Sample)) descriptors_.add(Dword{fields.has(MemoryFlag::Unrm)});
    if (step.target.level() >= Level::Gfx10 && !instruction_.has(Trait::Bvh))
      descriptors_.add(Dword{static_cast<uint32_t>(fields.dim)});
  }

  bool execute() {
    const bool has_texels = !instruction_.has(Trait::Sample) && !instruction_.has(Trait::Bvh) &&
                            !has_word(instruction_.name(), "get") && !instruction_.is(Opcode::image_msaa_load);
    const bool takes_derivatives = has_implicit_derivatives(instruction_.opcode());
    const bool has_status =
        instruction_.memory().flags.has_any({MemoryFlag::Tfe, MemoryFlag::Lwe}) && !instruction_.definitions().empty();
    if (takes_derivatives) hash_for_neighbours();
    for (const unsigned lane : LanesIn(transfer_.lanes_for(Space::Image))) {
      Hash hash = descriptors_;
      hash.add(coordinates_.hash(lane));
      if (takes_derivatives) add_neighbours(hash, lane);
      if (has_status) transfer_.set(lane, step_.result().dwords() - 1, {});
      if (!has_texels)
        sample(lane, hash);
      else if (!access_texel(lane, {Space::Image, hash.value << 4, hash.is_undefined}))
        return false;
    }
    transfer_.commit();
    return true;
  }

private:
  void hash_for_neighbours() {
    const size_t first = coordinates_.leading_dwords();
    for (const unsigned lane : LanesIn(whole_quads(step_.exec)))
      for_neighbours_[lane] = coordinates_.hash(lane, first);
  }

  void add_neighbours(Hash& hash, unsigned lane) const {
    for (unsigned other = lane & ~3U; other <= (lane | 3); ++other) {
      hash.add(for_neighbours_[other]);
      // What a lane that is switched off has in these registers is left over from something else.
      hash.is_undefined |= !(step_.exec >> other & 1) && !coordinates_.is_linear();
    }
  }

  void sample(unsigned lane, Hash hash) {
    const unsigned mask = instruction_.memory().dmask;
    // These return one channel of each of four texels, or what a ray hit.
    const bool fills_result = instruction_.has(Trait::Bvh);
    unsigned index = 0;
    for (unsigned channel = 0; channel < (fills_result ? step_.result().dwords() : 4); ++channel) {
      if (!fills_result && !gathers_ && !(mask >> channel & 1)) continue;
      const uint64_t key = mix(hash.value, instruction_.opcode(), gathers_ ? mask << 8 | channel : channel);
      Dword value = step_.sample(key, transfer_.dword_of_channel(index));
      // Most rays miss, or a traversal would never end.
      if (fills_result && key % 8) value = {~0U};
      if (hash.is_undefined) value.undefined = ~0U;
      transfer_.set_channel(lane, index++, value);
    }
  }

  bool access_texel(unsigned lane, Address texel) {
    const unsigned mask = instruction_.memory().dmask;
    if (instruction_.has(Trait::Atomic)) {
      const bool compares = instruction_.name().ends_with("cmpswap");
      return transfer_.update(lane, texel, 4 * std::popcount(mask) / (compares ? 2 : 1), step_.operand(2));
    }
    unsigned index = 0;
    for (const unsigned channel : LanesIn(mask)) {
      if (instruction_.has(Trait::Store))
        transfer_.store_channel(lane, texel.plus(4 * uint64_t{channel}), step_.operand(2), index++);
      else
        transfer_.load_channel(lane, texel.plus(4 * uint64_t{channel}), index++);
    }
    return true;
  }

  Step& step_;
  const Instruction& instruction_;
  bool gathers_ = has_word(instruction_.name(), "gather4") || instruction_.is(Opcode::image_msaa_load);
  Hash descriptors_;
  Coordinates coordinates_;
  /// What each lane's coordinates add to the derivatives of its quad.
  std::array<Hash, max_lanes> for_neighbours_;
  Transfer transfer_;
};

}  // namespace

bool access_image(Step& step) { return ImageAccess(step).execute(); }

}  // namespace aco::emulator
