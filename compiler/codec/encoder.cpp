#include "compiler/codec/encoder.h"

namespace aco {

void Encoder::encode(const Instruction& instruction) {
  instruction_ = &instruction;
  if (instruction.is_pseudo()) return fail("it is a pseudo-instruction, which `lower-hw` must replace first");
  if (!is_available(instruction.opcode(), target_.chip())) return fail("the GPU lacks it");
  switch (instruction.format()) {
  case Format::Sop1:
  case Format::Sop2:
  case Format::Sopk:
  case Format::Sopc:
  case Format::Sopp: return encode_salu();
  case Format::Vinterp: return encode_vinterp();
  case Format::Vopd: return encode_vopd();
  case Format::Vintrp: return encode_vintrp();
  case Format::LdsDir: return encode_ldsdir();
  case Format::Export: return encode_export();
  case Format::Smem: return encode_smem();
  case Format::Ds: return encode_ds();
  case Format::Mubuf:
  case Format::Mtbuf: return encode_buffer();
  case Format::Mimg: return encode_image();
  case Format::Flat:
  case Format::Global:
  case Format::Scratch: return encode_flat();
  default: return encode_valu();
  }
}

void Encoder::fail(std::string_view reason) {
  if (last_failure_ == instruction_) return;
  last_failure_ = instruction_;
  const std::string_view name = instruction_->name();
  diagnostics_.error(instruction_->location(), "cannot encode {} for {}: {}", name, name_of(level()), reason)
      .at(std::string(name));
}

void Encoder::fail_to_fit(Encoding encoding, Field field, int64_t value, int64_t lowest, int64_t highest) {
  const std::string_view encoding_name = encoding_names[static_cast<unsigned>(encoding)];
  const std::string_view field_name = field_names[static_cast<unsigned>(field)];
  if (bits_of(encoding, field, level()).width == 0)
    fail(fmt::format("{} has no {} field", encoding_name, field_name));
  else
    fail(fmt::format("{}'s {} field holds {} to {}, not {}", encoding_name, field_name, lowest, highest, value));
}

}  // namespace aco
