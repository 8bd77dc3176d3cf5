#include "driver/diff/image_dimensions.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <vector>

namespace aco {
namespace {

constexpr size_t first_address = 3;

/// What scheduling and register allocation leave alone.
using Signature = std::tuple<Opcode, unsigned, bool>;

std::map<Signature, std::vector<Instruction*>> images_of(const Program& program) {
  std::map<Signature, std::vector<Instruction*>> images;
  for (const Block& block : program.blocks) {
    for (Instruction* image : block.instructions)
      if (image->format() == Format::Mimg && image->operands().size() > first_address)
        images[{image->opcode(), image->memory().dmask, image->memory().has(MemoryFlag::Da)}].push_back(image);
  }
  return images;
}

/// A linear VGPR has room for all the addresses, including those that follow it as operands.
unsigned address_dwords(const Instruction& image) {
  const std::span<const Operand> addresses = image.operands().subspan(first_address);
  if (addresses[0].reg_class().is_linear_vgpr()) return addresses[0].dwords();
  unsigned dwords = 0;
  for (const Operand address : addresses)
    dwords += address.dwords();
  return dwords;
}

bool have_same_registers(const Instruction* a, const Instruction* b) {
  return a->operand(0).reg() == b->operand(0).reg() &&
         a->operand(first_address).reg() == b->operand(first_address).reg();
}

void borrow(Instruction& image, const Instruction& model) {
  Operand& address = image.operand(first_address);
  const unsigned dwords = std::min(address_dwords(model), PhysReg::count - address.reg().index());
  image.memory().dim = model.memory().dim;
  address.set_reg_class(RegClass::vgpr(dwords));
}

}  // namespace

bool borrow_image_dimensions(Program& decoded, const Program& model) {
  if (decoded.target.level() >= Level::Gfx10) return true;
  const auto all_models = images_of(model);
  bool is_certain = true;
  for (const auto& [signature, images] : images_of(decoded)) {
    const auto found = all_models.find(signature);
    if (found == all_models.end()) continue;
    const std::vector<Instruction*>& models = found->second;
    for (size_t i = 0; i < images.size(); ++i)
      borrow(*images[i], *models[std::min(i, models.size() - 1)]);
    // They are paired in order. Only equal registers show that no scheduler has changed it.
    const auto is_like_first = [&](const Instruction* other) {
      return address_dwords(*other) == address_dwords(*models.front());
    };
    is_certain &= std::ranges::all_of(models, is_like_first) || std::ranges::equal(images, models, have_same_registers);
  }
  return is_certain;
}

}  // namespace aco
